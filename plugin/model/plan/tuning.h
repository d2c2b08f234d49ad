// Every constant of the planner and its cost model. What the target can tell is in Machine instead.
//
// Cycles were measured on a four-wide out-of-order x86-64 with the kernels of testsuite/kernels and
// with `make fuzz-speed`. Sizes, weights and prices are choices, with their reasons.
#pragma once

namespace cleave::tuning {

// ---- What is taken for a trip count that nothing tells, in iterations.
constexpr double usual_trips_alone = 1000; // Of a single loop: its data fit the first-level cache.
constexpr double usual_trips = 200;        // In a nest: a matrix fits the second.
constexpr double small_trips = 24;
constexpr double large_trips_alone = 4e6; // Its data fit no cache.
constexpr double large_trips = 1500;
constexpr double microcontroller_trips = 32;
constexpr double window_trips = 32; // The most for the taps of a filter.
// Passes over one block, of which each reads the last's results.
constexpr double cascade_trips = 5;
// The share of its chances that a rarely true condition takes.
// One around a loop is taken at its worst, since the loop may be short.
constexpr double rare_density = 0.03, rare_gate_density = 1e-5;

// ---- How plans are ranked: by the weighted sum of the logarithms of cycles and of instructions.
constexpr double usual_weight = 0.75, small_weight = 0.15, large_weight = 0.1;
// Twice the code must save 4% of the cycles, or 11% on a microcontroller. Beyond that, each hundred
// instructions must save 18%: GCC's time goes by them too.
constexpr double code_weight = 0.06, microcontroller_code_weight = 0.16;
constexpr double instruction_weight = 0.002;
// Stack beyond a modest frame, in bytes, has a price too: 16 KiB must save 8%.
constexpr double stack_weight = 0.02, modest_stack = 256;
// Added for each case in which a plan is slower than stock GCC, times the logarithm of the ratio.
constexpr double loss_weight = 2;
// An edit must lower the score by this much, so that a tie goes to the simpler plan.
constexpr double least_gain = 0.01;
// A rough candidate is refined if its score is within this much of the best.
constexpr double near_miss = 0.1;

// ---- What a plan must promise, as speed-ups over stock GCC.
constexpr double least_speed_up = 1.25; // At the usual size, since the model is rough.
constexpr double least_speed_up_on_microcontroller = 1.12; // There the model is nearly a count.
constexpr double least_speed_up_admitted = 1.1; // At the smallest size that its guard admits.
constexpr unsigned ragged_trips = 4;            // The fewest of a ragged loop, for each copy.
constexpr unsigned sunk_trips = 3;              // And of a loop that has moved innermost.
// What each iteration of the original spends on the tests of its borders, which the model has lost.
constexpr double border_test_cycles = 1;
constexpr double worst_speed_up = 0.95; // In any other case.
// Of a second version over the first, where it runs.
constexpr double least_speed_up_of_choice = 1.6;
// One is sought only where at least this share of the cycles goes to cache misses.
constexpr double memory_bound = 0.4;
// Points of a grid from which time steps are tiled. Two such grids fill a large last-level cache,
// and within that cache a wavefront loses a few percent.
constexpr unsigned long least_grid = 1 << 21;
// What those two rise by for each instruction of the plan, and for each test of overlap.
constexpr double speed_up_for_an_instruction = 0.0025, speed_up_for_a_check = 0.015;
// Code is dearer in a function that picks among variants of a nest, each of which gains for only a
// part of the calls: by as many times as there are variants, up to this.
constexpr double most_dilution = 6;
// Behind a version for a stride of 1, the general one is taken to serve one call in so many.
constexpr double other_stride_dilution = 4;
// And it is cheaper in a nest that takes this many cycles at the usual size, as three loops do.
// Such a nest is seldom written unless it is where the time goes.
constexpr double heavy_cycles = 1e6, heavy_discount = 0.4;
// What a loop around the nest multiplies those cycles by.
constexpr double repeats = 100;
// A nest is set-up code if it does less than this share of the work of its function's heaviest.
constexpr double least_share_of_work = 0.12;
// Cycles that a run at the usual size must save for each instruction that the plan adds.
constexpr double cycles_for_an_instruction = 4;
// Instructions of the new version, as a multiple of the nest's own, and beyond that.
constexpr double most_growth = 16, free_instructions = 150;
constexpr double most_growth_on_microcontroller = 2.1, overlap_check_instructions = 7;

// ---- Bounds on the search.
constexpr unsigned long most_steps_priced = 12000; // Over all candidates for a nest.
constexpr unsigned long most_solver_steps = 20000; // For the dependences of fused or skewed loops.

// ---- Widths of strips, in iterations.
constexpr unsigned distributed_strip = 256; // Its data stay in the first-level cache between loops.
constexpr unsigned interchanged_strip = 2048; // Prefetching rewards long runs along a row.
constexpr unsigned short_strip = 96;          // A multiple of every jam, with little to buffer.
constexpr unsigned tile_height = 8;           // Iterations that share what they load.
constexpr unsigned time_tile =
    6; // Steps of a stencil in one sweep, whose rows fit the second level.
constexpr unsigned triangle_strip = 16; // Enough sums to hide an addition, and a short diagonal.
constexpr unsigned panel_depth = 160;   // At most; it stays in the first-level cache.
constexpr unsigned panel_height = 144;  // Rows that share a panel, and the cost of packing it.
constexpr unsigned diagonal_sums = 4;
constexpr unsigned narrowest_strip = 16;

// ---- The core. Shares are of the instructions that it can start in a cycle.
constexpr double arithmetic_share = 0.75, load_share = 0.5, store_share = 0.25, shuffle_share = 0.3;
// No port's limit is met in full while the others compete: this much of the time goes by the count.
constexpr double contention = 0.25;
// Instructions in flight. A loop shorter than this overlaps with its next run.
constexpr double window = 160;
// The share of the lesser of two overlapping times that adds to the greater all the same.
constexpr double interference = 0.15;
constexpr double scratch_registers = 2;
constexpr double branch_slots = 2;       // To test a condition and branch on it.
constexpr double lane_branch_cycles = 3; // To jump to the code of one lane, and back.
constexpr double counting_slots = 2;     // To step a loop and branch back.
constexpr double overlap_slots = 2;      // To place one copy of a group that overlaps.
// What dividing a vector takes beside a scalar, up to the divider's width and beyond it.
constexpr unsigned divider_bytes = 16;
constexpr double vector_division = 1.15, wide_division = 1.5;
// With a vector for its mask, a store is microcode on AMD's cores, and holds up all else for that
// many cycles.
constexpr double masked_store_slots = 5, masked_store_stall = 8;
constexpr double address_slots = 3; // To compute where a row starts.
constexpr double set_up_slots = 8;  // Instructions around each loop.
// Cycles to enter and leave a loop, with a share of a mispredicted exit; and what GCC's tests for
// the remainder of a vector loop add.
constexpr double loop_cycles = 5, delegated_loop_cycles = 5;
constexpr double predicted_share = 0.3; // Of those, where every exit is predicted.
// Cycles of a guard, and of each of its tests for overlap, where four instructions start in a
// cycle.
constexpr double guard_cycles = 4, overlap_check_cycles = 2, guard_issue_width = 4;
// What a version of a nest, or of a single loop, spends once on invariants and spills, for each of
// its instructions.
constexpr double entry_cycles = 0.25, entry_cycles_alone = 0.15;
constexpr double rehearsed_cycles = 0.4;  // For each statement that a guard runs ahead of a loop.
constexpr double surveyed_row_cycles = 5; // For each pointer to a row that a guard reads.
// For the extremes of an array of indices: to start and finish, and for each vector of them.
constexpr double scan_cycles = 20, scanned_vector_cycles = 3;
// GCC loads elements up to this far apart as whole vectors, and picks them out.
constexpr long widest_interleave = 4;
// What GCC gains by doing the work for two neighbouring elements in one vector.
constexpr double paired_speed_up = 1.8;
// GCC does arithmetic in the narrowest type that holds its result, which the model cannot see.
constexpr double narrowing_discount = 0.6;

// ---- Memory. For each level of cache, the cycles that a miss adds for each line, and for each
// jump to a place that no prefetcher has followed.
struct Miss {
  double line, jump;
};
constexpr Miss level1_miss{1.5, 0.5}, level2_miss{2, 6}, level3_miss{4, 20};
// Cycles lost by an access that steps to a new line, even one that is in the cache.
constexpr double column_load_stall = 0.3, column_store_stall = 1.5;
// The same for each lane of a vector that runs down a column. It is worth having only if the lines
// outlast the column, and with a pitch that is a power of two they do not.
constexpr double column_vector_stall = 1;
constexpr double level3_over_level2 = 16; // In size. GCC does not know the last level.
constexpr double usable_cache = 0.75;
constexpr double followed_streams = 12; // That prefetchers can keep apart.
constexpr double written_line = 1.5;    // It goes back out, too.
constexpr long aliasing_period = 4096;  // Addresses this far apart share a set of the first level.

} // namespace cleave::tuning
