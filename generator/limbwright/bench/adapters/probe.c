/* Takes the timer's place, to see whether an adapter links. The result is never run. */
double now(void) {
    return 0;
}

int main(void) {
    return 0;
}
