#include "drivers/python/object.hpp"

#include "drivers/harness/run.hpp"

namespace cryptosweep::python {

std::string_view Object::view() const {
  char* start = nullptr;
  std::ptrdiff_t size = 0;
  if (PyBytes_AsStringAndSize(held_, &start, &size) != 0) throw_raised();
  return {start, static_cast<u64>(size)};
}

PyObject* Object::throw_raised() {
  Object type;
  Object value;
  Object traceback;
  PyErr_Fetch(&type.held_, &value.held_, &traceback.held_);
  PyErr_NormalizeException(&type.held_, &value.held_, &traceback.held_);
  PyObject* explanation = PyObject_CallFunctionObjArgs(explain, value.held_, traceback.held_, nullptr);
  require<std::runtime_error>(explanation != nullptr, "the scheme raised an exception that cannot be shown");
  const std::string text(Object(explanation).view());
  const std::string status = text.substr(0, text.find(' '));
  const std::string reason = text.substr(status.size() + 1);
  if (status == "wrong") throw harness::WrongResult(reason);
  if (status == "skipped") throw Unavailable(reason);
  if (status == "out-of-memory") throw std::bad_alloc();
  throw std::runtime_error(reason);
}

}  // namespace cryptosweep::python
