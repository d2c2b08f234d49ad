#include "emit/prefetches.h"

#include "gcc/work.h"
#include "model/schedule/prefetch.h"

namespace cleave {

void emit_prefetches(Emitter &emitter, NodeId loop) {
  Builder &builder = emitter.builder;
  Position &position = emitter.position;
  const Prefetches wanted = prefetches_in(emitter.nest, emitter.layout, loop, current_machine());
  if (wanted.lines.empty() || !position.group_of(wanted.rows))
    return;
  emitter.values.note("prefetched");
  // Is negative if any condition is.
  tree signs = position.ahead([&] {
    tree all = size_zero_node;
    for (const Polynomial &condition : wanted.conditions)
      all = builder.build(BIT_IOR_EXPR, sizetype, all, position.evaluate(condition, sizetype));
    return builder.convert(ssizetype, all);
  });
  // Where they run the loop waits for memory anyway, so the other case gets the straight path.
  builder.branch(
      {GE_EXPR, signs, ssize_int(0), profile_probability::guessed_always().apply_scale(1, 8)}, [&] {
        for (const Prefetches::Line &line : wanted.lines)
          builder.append(gimple_build_call(
              builtin_decl_explicit(BUILT_IN_PREFETCH), 1,
              position.address(emitter.lifted.objects[line.object], line.offset)));
      });
}

} // namespace cleave
