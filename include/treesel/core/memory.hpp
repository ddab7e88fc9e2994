#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace treesel {

/// The bytes that the process may still take: the least of what its address-space limit, its control group and the
/// machine allow.
std::size_t available_memory();

/// Refuses a job that needs more than `available_memory()`. `what` completes "not enough memory for ...".
void require_memory(double bytes, std::string_view what);

/// Uninitialised bytes, aligned for any vector. Large blocks are mapped on huge pages and grow without being copied.
class Block {
 public:
  Block() = default;
  Block(Block&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Block& operator=(Block&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Block();

  /// Keeps the bytes that still fit. Throws `Error` if the memory is not there.
  void resize(std::size_t size);
  void* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

/// A `Block` of plain values, for the big arrays on which a vector's zeroing and small pages would cost real time.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { resize(size); }

  void resize(std::size_t size) { block_.resize(size * sizeof(T)); }
  std::size_t size() const { return block_.size() / sizeof(T); }
  T* data() { return static_cast<T*>(block_.data()); }
  const T* data() const { return static_cast<const T*>(block_.data()); }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }

 private:
  Block block_;
};

}  // namespace treesel
