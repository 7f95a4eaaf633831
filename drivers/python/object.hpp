#pragma once

// Python's objects, through its stable ABI. Declaring the few functions here lets one build serve every Python.

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "kernels/core/block.hpp"

struct PyObject;

extern "C" {
PyObject* PyObject_GetAttrString(PyObject* object, const char* name);
PyObject* PyObject_CallFunctionObjArgs(PyObject* callable, ...);
PyObject* PyBytes_FromStringAndSize(const char* bytes, std::ptrdiff_t size);
int PyBytes_AsStringAndSize(PyObject* bytes, char** start, std::ptrdiff_t* size);
void PyErr_Fetch(PyObject** type, PyObject** value, PyObject** traceback);
void PyErr_NormalizeException(PyObject** type, PyObject** value, PyObject** traceback);
void Py_IncRef(PyObject* object);
void Py_DecRef(PyObject* object);
}

namespace cryptosweep::python {

/// A reference to a Python object, or to none. The caller holds Python's lock throughout.
class Object {
 public:
  Object() = default;
  /// Takes over a new reference. A null one stands for a Python exception, which is thrown as the harness knows it.
  explicit Object(PyObject* made) : held_(made != nullptr ? made : throw_raised()) {}
  Object(const Object& other) : held_(other.held_) { Py_IncRef(held_); }
  Object(Object&& other) noexcept { std::swap(held_, other.held_); }
  Object& operator=(Object other) noexcept {
    std::swap(held_, other.held_);
    return *this;
  }
  ~Object() { Py_DecRef(held_); }

  static Object bytes(std::string_view text) {
    return Object(PyBytes_FromStringAndSize(text.data(), static_cast<std::ptrdiff_t>(text.size())));
  }
  static Object bytes(std::span<const u8> data) {
    return bytes({reinterpret_cast<const char*>(data.data()), data.size()});
  }

  explicit operator bool() const { return held_ != nullptr; }
  Object operator[](const char* attribute) const { return Object(PyObject_GetAttrString(held_, attribute)); }
  template <class... Arguments>
  Object operator()(const Arguments&... arguments) const {
    return Object(PyObject_CallFunctionObjArgs(held_, arguments.held_..., nullptr));
  }
  /// The contents of a bytes object, for as long as it lives.
  std::string_view view() const;

  /// explain(exception, traceback) gives a status, a space and the reason.
  static inline PyObject* explain = nullptr;

 private:
  [[noreturn]] static PyObject* throw_raised();

  PyObject* held_ = nullptr;
};

}  // namespace cryptosweep::python
