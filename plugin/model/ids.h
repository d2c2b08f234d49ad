// The numbers by which the parts of a model refer to each other. Each kind is a type of its own,
// so that a loop cannot be passed for a statement.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace cleave {

// The absent id, of any kind. It is greater than every other.
struct None {
  constexpr operator unsigned() const { return ~0U; }
};
constexpr None none;

// Converts to its number, so that it can index a table, but not the other way.
template <typename Kind> class Id {
public:
  constexpr Id(None = none) {}
  constexpr explicit Id(std::size_t number) : number_(static_cast<unsigned>(number)) {}
  template <typename Other> Id(Id<Other>) = delete;

  constexpr operator unsigned() const { return number_; }
  constexpr Id &operator++() {
    ++number_;
    return *this;
  }
  constexpr Id operator++(int) { return Id(number_++); }

private:
  unsigned number_ = none;
};

template <typename A, typename B, std::enable_if_t<!std::is_same_v<A, B>, int> = 0>
bool operator==(Id<A>, Id<B>) = delete;
template <typename A, typename B, std::enable_if_t<!std::is_same_v<A, B>, int> = 0>
bool operator!=(Id<A>, Id<B>) = delete;

// The ids from FIRST up to but not including END, for a range-based `for`.
template <typename IdType> class IdRange {
public:
  class Iterator {
  public:
    using iterator_category = std::input_iterator_tag;
    using value_type = IdType;
    using difference_type = std::ptrdiff_t;
    using pointer = const IdType *;
    using reference = IdType;

    explicit Iterator(IdType id) : id_(id) {}
    IdType operator*() const { return id_; }
    Iterator &operator++() {
      ++id_;
      return *this;
    }
    bool operator==(const Iterator &other) const { return id_ == other.id_; }
    bool operator!=(const Iterator &other) const { return id_ != other.id_; }

  private:
    IdType id_;
  };

  explicit IdRange(std::size_t end) : IdRange(0, end) {}
  IdRange(std::size_t first, std::size_t end) : first_(first), end_(first < end ? end : first) {}
  Iterator begin() const { return Iterator(first_); }
  Iterator end() const { return Iterator(end_); }

private:
  IdType first_, end_;
};

using LoopId = Id<struct LoopKind>;           // A loop of the source.
using StatementId = Id<struct StatementKind>; // A statement, and the value that it gives.
using CarriedId = Id<struct CarriedKind>;     // A variable that a loop carries.
using ObjectId = Id<struct ObjectKind>;       // An invariant base of addresses.
using AccessId = Id<struct AccessKind>;       // A row and a column of Nest::conflicts.
using TypeId = Id<struct TypeKind>;           // Equal numbers are interchangeable types.
using SourceId = Id<struct SourceKind>;       // The lifter's handle on some GIMPLE.

// The outermost loop of a nest, or the first of several.
constexpr LoopId first_loop{0};

// A set of loops, one bit for each.
using LoopSet = std::uint64_t;
constexpr unsigned most_loops = 64;
constexpr LoopSet only(LoopId loop) { return LoopSet{1} << loop; }

} // namespace cleave
