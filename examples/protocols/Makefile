LIMBWRIGHT ?= limbwright
# Points use TARGET. Scalars and qDSA's checks use SCALAR_TARGET, which must have one lane.
TARGET ?= c64
SCALAR_TARGET ?= c64
BUILD ?= build/$(TARGET)
CFLAGS ?= -O2 -Wall -Wextra
# Lazy binding would save registers, and the secrets in them, to stack that nothing wipes.
LDFLAGS ?= -Wl,-z,now
LDLIBS ?= -lcrypto

LINES = kl2519_81_20 kl25519_82_77 kl2663_260_139
PROGRAMS = ed25519 ed448 p384 qdsa_curve25519 $(LINES:%=qdsa_%)

# For each program: its source, what to generate for TARGET, and what for SCALAR_TARGET.
ed25519 = eddsa.c edwards25519 curve25519_order
ed448 = eddsa.c edwards448 curve448_order
p384 = p384.c nistp384 p384_order
qdsa_curve25519 = qdsa_montgomery.c curve25519 curve25519_order p25519 \
                  curve25519_check curve25519_check_sum curve25519_recover_y
line = qdsa_kummer.c $1 $1_order $2 $1_check
qdsa_kl2519_81_20 = $(call line,kl2519_81_20,p2519)
qdsa_kl25519_82_77 = $(call line,kl25519_82_77,p25519)
qdsa_kl2663_260_139 = $(call line,kl2663_260_139,p2663)

source = $(word 1,$($*))
curve = $(word 2,$($*))
order = $(word 3,$($*))
others = $(wordlist 3,$(words $($*)),$($*))
scheme = -DSCHEME=$*_$(TARGET)

.PHONY: all clean $(PROGRAMS)
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)
$(PROGRAMS): %: $(BUILD)/%

$(PROGRAMS:%=$(BUILD)/%): $(BUILD)/%: main.c scheme.h $(BUILD)/lib%.a
	$(CC) $(CFLAGS) $(scheme) main.c $(BUILD)/lib$*.a $(LDFLAGS) $(LDLIBS) -o $@

$(BUILD)/lib%.a: $(BUILD)/%.gen/generated.h $(filter-out main.c,$(wildcard *.[ch]))
	cd $(<D) && $(CC) $(CFLAGS) -c *.[cS]
	$(CC) $(CFLAGS) -c support.c -o $(<D)/support.o
	$(CC) $(CFLAGS) $(scheme) -DWITH_$* -I $(<D) -c $(source) -o $(<D)/scheme.o
	$(AR) rcs $@ $(<D)/*.o

# generated.h includes every header, and names the functions without their targets.
$(BUILD)/%.gen/generated.h: orders.yaml Makefile
	rm -rf $(@D) $(BUILD)/lib$*.a
	$(LIMBWRIGHT) generate $(curve) --target $(TARGET) -o $(@D)
	$(LIMBWRIGHT) generate $(others) --spec orders.yaml --target $(SCALAR_TARGET) -o $(@D)
	{ printf '#include "%s.h"\n' $(curve)_$(TARGET) $(others:%=%_$(SCALAR_TARGET)); \
	  echo '#define CURVE(f) $(curve)_$(TARGET)_##f'; \
	  echo '#define SCALAR(f) $(order)_$(SCALAR_TARGET)_##f'; \
	  echo '#define NAMED(name, f) name##_$(SCALAR_TARGET)_##f'; } > $@

clean:
	rm -rf $(BUILD)
