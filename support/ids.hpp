// Helpers for identifiers that are scoped enums, so that one kind of number cannot stand in for another.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace weft {

template <class Id>
constexpr std::underlying_type_t<Id> raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

/// The identifiers first..last-1, for range-based loops.
template <class Id>
class IdRange {
 public:
  struct Iterator {
    std::size_t at;
    constexpr Id operator*() const { return static_cast<Id>(at); }
    constexpr void operator++() { ++at; }
    constexpr bool operator==(const Iterator&) const = default;
  };

  constexpr IdRange(std::size_t first, std::size_t last) : first_(first), last_(last) {}
  constexpr Iterator begin() const { return {first_}; }
  constexpr Iterator end() const { return {last_}; }
  constexpr std::size_t size() const { return last_ - first_; }
  constexpr bool empty() const { return first_ == last_; }
  constexpr Id operator[](std::size_t offset) const { return static_cast<Id>(first_ + offset); }

 private:
  std::size_t first_;
  std::size_t last_;
};

/// A vector that only `Id` can index.
template <class Id, class T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;
  typename Base::reference operator[](Id id) { return Base::operator[](raw(id)); }
  typename Base::const_reference operator[](Id id) const { return Base::operator[](raw(id)); }
  IdRange<Id> ids() const { return {0, this->size()}; }

  Id add(T value) {
    this->push_back(std::move(value));
    return static_cast<Id>(this->size() - 1);
  }
};

}  // namespace weft
