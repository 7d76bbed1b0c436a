// A CPU library that does the arithmetic of one of NVIDIA's. Only a program that needs it loads it.
#pragma once

#include <initializer_list>
#include <string>

namespace warpsan::api::library {

class BackingLibrary {
 public:
  // Loads the first of `files` that defines `symbol`. `name` and `package` are for the report.
  BackingLibrary(const char* name, const char* package, std::initializer_list<const char*> files,
                 const char* symbol);

  // For the frame of a call. If the library is missing, reports that as `unsupported` and fails.
  void require_loaded() const;

  // Null if there is none.
  [[nodiscard]] void* find(const char* symbol) const;

  // The arguments must have exactly the types of the function's parameters.
  template <class Result = void, class... Arguments>
  Result call(const char* symbol, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(find(symbol))(arguments...);
  }

 private:
  void* handle_ = nullptr;
  const char* name_;
  std::string advice_;
};

}  // namespace warpsan::api::library
