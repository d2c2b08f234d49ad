// What the parts of the code generator share while they make one new version of a nest.
#pragma once

#include "emit/opaque_copy.h"
#include "emit/vector_memory.h"
#include "emit/vector_operations.h"
#include "model/schedule/loop_facts.h"
#include "model/schedule/storage.h"

namespace cleave {

struct Emitter {
  Emitter(const Lifted &lifted, const Layout &layout, const Storage &storage,
          const LoopFacts &facts, Builder &builder, Inputs &inputs)
      : lifted(lifted), nest(lifted.nest), layout(layout), storage(storage), facts(facts),
        builder(builder), inputs(inputs), position(nest, builder, inputs),
        values(builder, position), operations(builder, position, values),
        vector_memory(builder, position, values), opaque(builder) {}

  const Statement &statement(StepId step) const {
    return nest.statements[layout.step(step).statement];
  }
  tree type_of(StepId step) const { return lifted.types[statement(step).type]; }
  const Source &source_of(StepId step) const { return lifted.sources[statement(step).source]; }

  const Lifted &lifted;
  const Nest &nest;
  const Layout &layout;
  const Storage &storage;
  const LoopFacts &facts;
  Builder &builder;
  Inputs &inputs;
  Position position;
  Values values;
  VectorOperations operations;
  VectorMemory vector_memory;
  OpaqueCopies opaque;
};

} // namespace cleave
