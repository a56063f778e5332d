/* Calls `sample` on a stack that grows as Windows' does: only into the page below the last. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 16 };

void sample(void);
uint64_t call_as_windows(void (*function)(void), const uint64_t *arguments);

static char *guard;
static uint64_t seen[6], clobbered;

static void grow(int number, siginfo_t *fault, void *context) {
  (void)number, (void)context;
  if ((uintptr_t)fault->si_addr / PAGE != (uintptr_t)guard / PAGE) _exit(puts("skipped") < 0);
  mprotect(guard, PAGE, PROT_READ | PROT_WRITE);
  guard -= PAGE;
}

static void run(void) {
  const uint64_t arguments[6] = {(uintptr_t)seen, 2, 3, 4, 5, 6};
  clobbered = call_as_windows(sample, arguments);
}

int main(void) {
  static char spare[1 << 16];
  static ucontext_t outer, inner;
  stack_t for_signals = {.ss_sp = spare, .ss_size = sizeof spare};
  struct sigaction action = {.sa_sigaction = grow, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  char *stack = mmap(0, PAGES * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  guard = stack + (PAGES - 1) * PAGE;
  setbuf(stdout, 0);
  sigaltstack(&for_signals, 0);
  sigaction(SIGSEGV, &action, 0);
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = PAGES * PAGE};
  inner.uc_link = &outer;
  makecontext(&inner, run, 0);
  swapcontext(&outer, &inner);
  for (int i = 1; i < 6; i++) printf("%d ", (int)seen[i]);
  return puts(clobbered ? "clobbered" : "kept") < 0;
}
