#include "gcc/gcc.h"

#include "gcc/integers.h"

namespace cleave {

Integer integer_of(const wide_int &bits, signop sign) {
  if (bits.get_precision() <= HOST_BITS_PER_WIDE_INT)
    return sign == SIGNED ? Integer(bits.to_shwi()) : Integer(bits.to_uhwi());
  mpz_class value;
  wi::to_mpz(bits, value.get_mpz_t(), sign);
  return value;
}

Integer integer_of(const_tree constant) {
  return integer_of(wi::to_wide(constant), TYPE_SIGN(TREE_TYPE(constant)));
}

Integer signed_integer_of(const_tree constant) { return integer_of(wi::to_wide(constant), SIGNED); }

tree constant(tree type, const Integer &value) {
  if (value.fits_long())
    return build_int_cst(type, value.to_long());
  return wide_int_to_tree(type, wi::from_mpz(type, value.to_mpz().get_mpz_t(), true));
}

} // namespace cleave
