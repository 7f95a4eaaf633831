#include "kernels/pairing/squarings.hpp"

#include <gmp.h>

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

#if defined(__x86_64__) && !defined(CRYPTOSWEEP_WIDEST_CURVES)

namespace {

/// x = x^2 / 2^384 mod p, which stays below 2p for a p below 2^382. `modulus` is -1/p mod 2^64 and then p. Its address
/// comes in xmm0, as no other register is free.
void square_six_limbs(u64* x, const u64* modulus) {
  asm volatile(R"(
    .intel_syntax noprefix
    .macro add_product from, at, low, high
      mulx rsi, rax, [\from + \at]
      adcx \low, rax
      adox \high, rsi
    .endm

    # Adds rdx times the limbs from an address on to a sum. The last register is new, and takes the last carry.
    .macro add_row from, at, low, high, rest:vararg
      .ifb \rest
        mulx \high, rax, [\from + \at]
        adcx \low, rax
        mov eax, 0
        adox \high, rax
        adcx \high, rax
      .else
        add_product \from, \at, \low, \high
        add_row \from, (\at + 8), \high, \rest
      .endif
    .endm

    .macro cross_row at, sum:vararg
      mov rdx, [rdi + \at]
      xor eax, eax
      add_row rdi, (\at + 8), \sum
    .endm

    # Doubles two limbs of the cross products, and adds the square of a limb.
    .macro diagonal at, low, high
      mov rdx, [rdi + \at]
      mulx rsi, rax, rdx
      adcx \low, \low
      adox \low, rax
      adcx \high, \high
      adox \high, rsi
    .endm

    # Adds the multiple of p that clears the lowest limb.
    .macro reduce_row lowest, rest:vararg
      mov rdx, \lowest
      imul rdx, [rbx]
      xor eax, eax
      add_row rbx, 8, \lowest, \rest
    .endm

    # Limbs 1 to 10 of the square are r8 to r15, rbx and rcx. Limb 0 waits in x.
    mov rdx, [rdi]
    mulx r9, r8, [rdi + 8]
    mulx r10, rax, [rdi + 16]
    add r9, rax
    mulx r11, rax, [rdi + 24]
    adc r10, rax
    mulx r12, rax, [rdi + 32]
    adc r11, rax
    mulx r13, rax, [rdi + 40]
    adc r12, rax
    adc r13, 0
    cross_row 8, r10, r11, r12, r13, r14
    cross_row 16, r12, r13, r14, r15
    cross_row 24, r14, r15, rbx
    cross_row 32, rbx, rcx

    xor eax, eax
    mov rdx, [rdi]
    mulx rsi, rax, rdx
    mov [rdi], rax
    adcx r8, r8
    adox r8, rsi
    diagonal 8, r9, r10
    diagonal 16, r11, r12
    diagonal 24, r13, r14
    diagonal 32, r15, rbx
    mov rdx, [rdi + 40]
    mulx rsi, rax, rdx
    adcx rcx, rcx  # no carry, as x is below 2^383
    adox rcx, rax
    mov eax, 0
    adox rsi, rax

    # The high half waits in x while the low half is reduced.
    mov rax, [rdi]
    mov [rdi], r13
    mov [rdi + 8], r14
    mov [rdi + 16], r15
    mov [rdi + 24], rbx
    mov [rdi + 32], rcx
    mov [rdi + 40], rsi
    mov r13, rax
    movq rbx, xmm0
    reduce_row r13, r8, r9, r10, r11, r12, r14
    reduce_row r8, r9, r10, r11, r12, r14, r13
    reduce_row r9, r10, r11, r12, r14, r13, r8
    reduce_row r10, r11, r12, r14, r13, r8, r9
    reduce_row r11, r12, r14, r13, r8, r9, r10
    reduce_row r12, r14, r13, r8, r9, r10, r11
    add r14, [rdi]
    adc r13, [rdi + 8]
    adc r8, [rdi + 16]
    adc r9, [rdi + 24]
    adc r10, [rdi + 32]
    adc r11, [rdi + 40]
    mov [rdi], r14
    mov [rdi + 8], r13
    mov [rdi + 16], r8
    mov [rdi + 24], r9
    mov [rdi + 32], r10
    mov [rdi + 40], r11

    .irp name, add_product, add_row, cross_row, diagonal, reduce_row
      .purgem \name
    .endr
    .att_syntax
  )"
               :
               : "D"(x), "Yz"(modulus)
               : "rax", "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "cc",
                 "memory");
}

bool squares_in_six_limbs(std::span<mcl::Fp> xs, u64 count) {
  constexpr u64 limbs = 6;
  const auto& field = mcl::Fp::getOp();  // whose rp stands just before its p, for mcl's own assembly
  if (field.N != limbs || field.bitSize > 382 || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("adx"))
    return false;
  const auto limbs_of = [](mcl::Fp& x) { return const_cast<u64*>(x.getUnit()); };
  for (u64 i = 0; i < count; ++i)
    for (mcl::Fp& x : xs) square_six_limbs(limbs_of(x), &field.rp);
  for (mcl::Fp& x : xs)
    if (mpn_cmp(x.getUnit(), field.p, limbs) >= 0) mpn_sub_n(limbs_of(x), x.getUnit(), field.p, limbs);
  return true;
}

}  // namespace

#endif

void square_repeatedly(std::span<mcl::Fp> xs, u64 count) {
#if defined(__x86_64__) && !defined(CRYPTOSWEEP_WIDEST_CURVES)
  if (squares_in_six_limbs(xs, count)) return;
#endif
  for (u64 i = 0; i < count; ++i)
    for (mcl::Fp& x : xs) mcl::Fp::sqr(x, x);
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
