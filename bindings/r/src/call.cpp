// Converts between R's values and the service's.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <primejump/service/service.hpp>

#include <Rcpp/Lightest>

namespace {

namespace service = primejump::service;
using service::Value;

service::Texts texts_from_r(SEXP strings) {
  service::Texts texts(Rf_xlength(strings));
  for (R_xlen_t index = 0; index < Rf_xlength(strings); ++index) {
    texts[index] = CHAR(STRING_ELT(strings, index));
  }
  return texts;
}

Value from_r(SEXP object) {
  const R_xlen_t length = Rf_xlength(object);
  switch (TYPEOF(object)) {
    case NILSXP:
      return {};
    case LGLSXP:
      return Rf_asLogical(object) == 1;
    case INTSXP:
      return service::Codes(INTEGER(object), INTEGER(object) + length);
    case REALSXP:
      return service::Numbers{.values = {REAL(object), REAL(object) + length}};
    case STRSXP:
      return texts_from_r(object);
    case VECSXP:
      break;
    default:
      Rcpp::stop("cannot pass a value of type %s to the engine", Rf_type2char(TYPEOF(object)));
  }
  service::List items(length);
  for (R_xlen_t index = 0; index < length; ++index) {
    items[index] = from_r(VECTOR_ELT(object, index));
  }
  SEXP names = Rf_getAttrib(object, R_NamesSymbol);
  if (names == R_NilValue) {
    return items;
  }
  service::Map map;
  map.keys = texts_from_r(names);
  map.values = std::move(items);
  return map;
}

SEXP r_text(const std::string& text) { return Rf_mkCharCE(text.c_str(), CE_UTF8); }

template <class Kind>
bool holds_only(const service::List& list) {
  const auto is_kind = [](const Value& item) { return item.as<Kind>() != nullptr; };
  return std::ranges::any_of(list, is_kind) && std::ranges::all_of(list, [&](const Value& item) {
           return is_kind(item) || item.is_null();
         });
}

struct ToR {
  SEXP operator()(std::monostate /*null*/) const { return R_NilValue; }
  SEXP operator()(bool value) const { return Rf_ScalarLogical(static_cast<int>(value)); }
  SEXP operator()(std::int64_t value) const { return Rf_ScalarReal(static_cast<double>(value)); }
  SEXP operator()(double value) const { return Rf_ScalarReal(value); }
  SEXP operator()(const std::string& text) const { return Rf_ScalarString(r_text(text)); }
  SEXP operator()(const service::Codes& codes) const { return Rcpp::wrap(codes); }

  SEXP operator()(const service::Texts& texts) const {
    const Rcpp::CharacterVector vector(texts.size());
    for (R_xlen_t index = 0; const std::string& text : texts) {
      SET_STRING_ELT(vector, index++, r_text(text));
    }
    return vector;
  }

  SEXP operator()(const service::Numbers& numbers) const {
    SEXP vector = Rf_allocVector(REALSXP, std::ssize(numbers.values));
    std::ranges::transform(numbers.values, REAL(vector),
                           [](double number) { return std::isnan(number) ? NA_REAL : number; });
    return vector;
  }

  // A vector where the items are all of one plain kind.
  SEXP operator()(const service::List& list) const {
    if (holds_only<std::string>(list)) {
      const Rcpp::Shield<SEXP> vector(Rf_allocVector(STRSXP, std::ssize(list)));
      for (R_xlen_t index = 0; const Value& item : list) {
        SET_STRING_ELT(vector, index++,
                       item.is_null() ? NA_STRING : r_text(*item.as<std::string>()));
      }
      return vector;
    }
    const Rcpp::Shield<SEXP> items(as_list(list));
    const bool is_logical = holds_only<bool>(list);
    if (!is_logical && !holds_only<double>(list) && !holds_only<std::int64_t>(list)) {
      return items;
    }
    const Rcpp::Shield<SEXP> vector(Rf_allocVector(REALSXP, std::ssize(list)));
    for (R_xlen_t index = 0; index < std::ssize(list); ++index) {
      REAL(vector)[index] = list[index].is_null() ? NA_REAL : Rf_asReal(VECTOR_ELT(items, index));
    }
    return is_logical ? Rf_coerceVector(vector, LGLSXP) : static_cast<SEXP>(vector);
  }

  SEXP operator()(const service::Map& map) const {
    const Rcpp::Shield<SEXP> list(as_list(map.values));
    const Rcpp::Shield<SEXP> names((*this)(map.keys));
    Rf_setAttrib(list, R_NamesSymbol, names);
    return list;
  }

  SEXP operator()(const service::Records& records) const {
    Rcpp::RObject frame((*this)(records.columns));
    frame.attr("row.names") =
        Rcpp::IntegerVector::create(NA_INTEGER, -static_cast<int>(records.row_count));
    frame.attr("class") = "data.frame";
    return frame;
  }

  [[nodiscard]] SEXP as_list(const service::List& values) const {
    const Rcpp::Shield<SEXP> list(Rf_allocVector(VECSXP, std::ssize(values)));
    for (R_xlen_t index = 0; const Value& value : values) {
      SET_VECTOR_ELT(list, index++, value.visit(*this));
    }
    return list;
  }
};

// The reply, or the message of an InputError. Rcpp turns R's jumps into exceptions, so an interrupt
// or an error in `watch` stops the engine's threads before R sees it.
SEXP call_service(SEXP command, SEXP request, SEXP watch) {
  BEGIN_RCPP
  const Rcpp::Function on_progress(watch);
  const auto watcher = [&](const Value& progress) {
    Rcpp::unwindProtect([]() -> SEXP {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    return progress.is_null() || Rcpp::as<bool>(on_progress(Rcpp::RObject(progress.visit(ToR{}))));
  };
  try {
    return service::call(Rcpp::as<std::string>(command), std::get<service::Map>(from_r(request)),
                         watcher)
        .visit(ToR{});
  } catch (const primejump::InputError& error) {
    return ToR{}(std::string(error.what()));
  }
  END_RCPP
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): R looks this name up.
extern "C" void R_init_primejump(DllInfo* library) {
  // Compilers let any function pass through this type.
  const auto routine = reinterpret_cast<void (*)()>(&call_service);
  static const std::array<R_CallMethodDef, 2> routines{
      {{"call_service", reinterpret_cast<DL_FUNC>(routine), 3}, {}}};
  R_registerRoutines(library, nullptr, routines.data(), nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
}
