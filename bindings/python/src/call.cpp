// Converts between Python's values and the service's.

#include <algorithm>
#include <cmath>
#include <string>

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <primejump/service/service.hpp>

namespace {

namespace py = pybind11;
namespace service = primejump::service;
using service::Value;

template <class Number>
std::vector<Number> vector_of(py::handle object) {
  const auto array = object.cast<py::array_t<Number, py::array::c_style | py::array::forcecast>>();
  return {array.data(), array.data() + array.size()};
}

// A path need not be UTF-8.
std::string text_of(py::handle text) {
  return text.attr("encode")("utf-8", "surrogateescape").cast<std::string>();
}

Value from_python(py::handle object) {
  if (object.is_none()) {
    return {};
  }
  if (py::isinstance<py::bool_>(object)) {
    return object.cast<bool>();
  }
  if (py::isinstance<py::str>(object)) {
    return text_of(object);
  }
  if (py::isinstance<py::array>(object)) {
    return object.cast<py::array>().dtype().kind() == 'f'
               ? Value(service::Numbers{.values = vector_of<double>(object)})
               : Value(vector_of<std::int32_t>(object));
  }
  if (py::isinstance<py::dict>(object)) {
    service::Map map;
    for (const auto& [key, item] : object.cast<py::dict>()) {
      map.set(text_of(key), from_python(item));
    }
    return map;
  }
  service::List list;
  list.reserve(py::len(object));
  for (const py::handle item : object) {
    list.push_back(from_python(item));
  }
  return list;
}

struct ToPython {
  /// Makes a data frame of a dict of columns. Without it, records become a list of dicts.
  py::handle make_frame{};

  py::object operator()(std::monostate /*null*/) const { return py::none(); }
  py::object operator()(bool value) const { return py::bool_(value); }
  py::object operator()(std::int64_t value) const { return py::int_(value); }
  py::object operator()(double value) const { return py::float_(value); }

  py::object operator()(const std::string& text) const {
    PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
    if (decoded == nullptr) {
      throw py::error_already_set();
    }
    return py::reinterpret_steal<py::object>(decoded);
  }

  py::object operator()(const Value& value) const { return value.visit(*this); }
  py::object operator()(std::int32_t code) const { return py::int_(code); }

  template <class Item>
  py::object operator()(const std::vector<Item>& items) const {
    py::list list(items.size());
    for (std::size_t index = 0; index < items.size(); ++index) {
      list[index] = (*this)(items[index]);
    }
    return list;
  }

  py::object operator()(const service::Numbers& numbers) const {
    if (!numbers.are_whole) {
      return py::array_t<double>(std::ssize(numbers.values), numbers.values.data());
    }
    py::array_t<std::int64_t> whole(std::ssize(numbers.values));
    std::ranges::transform(numbers.values, whole.mutable_data(),
                           [](double number) { return static_cast<std::int64_t>(number); });
    return whole;
  }

  py::object operator()(const service::Map& map) const {
    py::dict dict;
    for (std::size_t index = 0; index < map.keys.size(); ++index) {
      dict[(*this)(map.keys[index])] = (*this)(map.values[index]);
    }
    return dict;
  }

  // A data frame in a cell of another would be awkward.
  py::object operator()(const service::Records& records) const {
    const py::dict columns = ToPython{}(records.columns);
    if (make_frame) {
      return make_frame(columns);
    }
    py::list rows(records.row_count);
    for (std::size_t row = 0; row < records.row_count; ++row) {
      const py::dict fields;
      for (const auto& [name, column] : columns) {
        fields[name] = py::isinstance<py::array>(column) ? column.attr("item")(row)
                                                         : py::object(column[py::int_(row)]);
      }
      rows[row] = fields;
    }
    return rows;
  }
};

py::object call(const std::string& command, const py::dict& request, const py::function& watch,
                const py::function& make_frame) {
  auto arguments = std::get<service::Map>(from_python(request));
  const auto watcher = [&watch](const Value& progress) {
    const py::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) {
      throw py::error_already_set();
    }
    return progress.is_null() || watch(ToPython{}(progress)).cast<bool>();
  };
  Value reply;
  try {
    const py::gil_scoped_release release;
    reply = service::call(command, std::move(arguments), watcher);
  } catch (const primejump::InputError& error) {
    reply = std::string(error.what());
  }
  return ToPython{make_frame}(reply);
}

}  // namespace

PYBIND11_MODULE(_engine, module) {
  module.def("call", &call, "The reply to a request, or the message of an input error.");
}
