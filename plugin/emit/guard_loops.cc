#include "emit/guard_loops.h"

namespace cleave {

class loop *for_each_offset(Builder &builder, tree first, tree last, tree step,
                            const std::function<void(tree, basic_block)> &body) {
  constexpr double trips = 16;
  tree bytes =
      builder.build(PLUS_EXPR, sizetype, builder.build(MINUS_EXPR, sizetype, last, first), step);
  const Builder::Loop made = builder.begin_loop(builder.convert(ssizetype, bytes), trips);
  body(builder.build(PLUS_EXPR, sizetype, first, made.done), made.after);
  builder.end_loop(made, step);
  made.loop->dont_vectorize = true;
  made.loop->unroll = 1;
  return made.loop;
}

void unless(Builder &builder, tree_code code, tree left, tree right, const Builder::Code &detour) {
  basic_block after = builder.new_block();
  builder.proceed_if(invert_tree_comparison(code, false), left, right,
                     profile_probability::unlikely(), after);
  detour();
  builder.join(after);
}

} // namespace cleave
