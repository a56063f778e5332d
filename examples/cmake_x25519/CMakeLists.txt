cmake_minimum_required(VERSION 3.16)
project(exchange C)
enable_testing()

include(vendor/curve25519.cmake)

add_executable(exchange main.c)
target_link_libraries(exchange PRIVATE limbwright::curve25519)
add_test(NAME exchange COMMAND exchange)
