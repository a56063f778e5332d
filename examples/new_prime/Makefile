LIMBWRIGHT ?= limbwright
CFLAGS ?= -O2 -Wall -Wextra

.PHONY: regenerate check

# Building needs only a C compiler.
build/third: main.c $(wildcard vendor/*.[chS])
	mkdir -p build
	$(CC) $(CFLAGS) -I vendor main.c vendor/*.[cS] -o $@

regenerate:
	$(LIMBWRIGHT) generate --spec primes.yaml --target c64 -o vendor

check:
	$(LIMBWRIGHT) check vendor
	$(LIMBWRIGHT) audit vendor
