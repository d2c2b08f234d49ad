// What the cost model knows of the target and of the options in force.
#pragma once

namespace cleave {

struct Machine {
  unsigned vector_bytes = 0; // 0 without a vector unit, or if the user turned the vectorizer off.
  unsigned lane_bytes = 0;   // Of the vectors that cleave emits itself; 0 if it emits none.
  // The vectors of a wide value take its lanes in turn, so none holds neighbours in memory.
  bool interleaves_lanes = false;
  bool masks_are_vectors = false; // As in AVX2; it has no registers of their own for them.
  unsigned word_bytes = 8;
  bool is_small = false;           // A microcontroller: no cache, small sizes, and code is dear.
  bool prefetches = false;         // It has a cache, and an instruction that fills it.
  bool stock_vectorizes = false;   // GCC would vectorize a loop of unknown length by itself.
  unsigned most_alias_checks = 10; // That GCC would test before doing so.
  // Failing that, it would where no test for overlap is needed and, unless the second of these is
  // set, no iteration is left over.
  bool stock_vectorizes_cheaply = false;
  bool cheap_includes_remainders = false;
  bool stock_distributes = false;      // GCC's own loop distribution is on.
  bool stock_interchanges = false;     // So is its loop interchange.
  bool stock_calls_library = false;    // It turns loops into memset and memcpy.
  bool stock_pairs_neighbours = false; // It vectorizes straight code.
  double issue_width = 1;              // Instructions started in a cycle.
  double store_to_load = 5;            // Cycles until a load can have what a store wrote.
  double vector_load = 1; // Cost of one unaligned vector load, where a scalar one is 1.
  double vector_store = 1;
  unsigned address_registers = 16;
  unsigned value_registers = 16; // For vectors and floating point; 0 if there are none.
  unsigned line_bytes = 64;
  unsigned long level1_bytes = 32 << 10;
  unsigned long level2_bytes = 512 << 10;

  // Of the narrowest vectors in a loop that is left to GCC. It finishes with ones of half the size,
  // unless it vectorizes only because the new version asks it to.
  unsigned least_vector_bytes() const { return stock_vectorizes ? vector_bytes / 2 : vector_bytes; }
};

} // namespace cleave
