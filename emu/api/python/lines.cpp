// The line of the user's script that a call comes from, read from the interpreter's frames.
//
// The functions are those of Python's stable ABI. They are looked up in the running process, so warpsan
// builds without Python and serves any version of it.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "abi/scripts.h"
#include "runtime/context/call.h"
#include "runtime/session/session.h"

using namespace warpsan;

namespace {

struct Object;

template <class Function>
Function* python_function(const char* name) {
  void* found = dlsym(RTLD_DEFAULT, name);
  if (found == nullptr) refuse_to_run(fmt::format("this Python has no {}; use CPython 3.10 or later", name));
  return reinterpret_cast<Function*>(found);
}

#define WARPSAN_PYTHON(name, ...) std::add_pointer_t<__VA_ARGS__> name = python_function<__VA_ARGS__>(#name)

// Only the holder of the interpreter's lock may call a member.
class Lines {
 public:
  explicit Lines(const char* const* libraries) {
    for (; *libraries != nullptr; ++libraries) libraries_.push_back(*libraries + std::string("/"));
  }

  // A thread of a framework has no frames, and works for the last line that was seen.
  const abi::SourceLocation* current() {
    // A tensor may be freed while an exception is on its way up.
    Object *type = nullptr, *value = nullptr, *traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    Object* top = PyEval_GetFrame();
    Py_IncRef(top);
    for (Owned frame = own(top); frame; frame = own(PyFrame_GetBack(frame.get()))) {
      File* file = file_of(frame.get());
      if (file == nullptr) continue;
      const auto line = static_cast<std::uint32_t>(PyFrame_GetLineNumber(frame.get()));
      last_ = &file->lines.try_emplace(line, abi::SourceLocation{file->name.c_str(), line, 0}).first->second;
      break;
    }
    PyErr_Restore(type, value, traceback);
    return last_;
  }

  WARPSAN_PYTHON(PyGILState_Ensure, int());
  WARPSAN_PYTHON(PyGILState_Release, void(int));

 private:
  struct File {
    std::string name;  // Empty if it is not the user's.
    std::map<std::uint32_t, abi::SourceLocation> lines{};
  };
  using Owned = std::unique_ptr<Object, void (*)(Object*)>;

  Owned own(Object* object) const { return {object, Py_DecRef}; }

  // Null if it is not the user's.
  File* file_of(Object* frame) {
    const Owned name = own(PyObject_GetAttrString(own(PyFrame_GetCode(frame)).get(), "co_filename"));
    const Owned bytes = own(PyUnicode_EncodeFSDefault(name.get()));
    if (!bytes) return nullptr;
    const std::string_view path = PyBytes_AsString(bytes.get());
    auto found = files_.find(path);
    if (found == files_.end()) found = files_.emplace(path, File{name_for(path)}).first;
    return found->second.name.empty() ? nullptr : &found->second;
  }

  [[nodiscard]] std::string name_for(std::string_view given) const {
    const std::filesystem::path path = (folder_ / given).lexically_normal();
    const auto holds_it = [&](const std::string& library) { return path.native().starts_with(library); };
    if (given.starts_with('<') || std::ranges::any_of(libraries_, holds_it)) return {};
    const std::filesystem::path near = path.lexically_relative(folder_);
    return near.native().starts_with("..") ? path : near;
  }

  WARPSAN_PYTHON(PyErr_Fetch, void(Object**, Object**, Object**));
  WARPSAN_PYTHON(PyErr_Restore, void(Object*, Object*, Object*));
  WARPSAN_PYTHON(PyEval_GetFrame, Object*());
  WARPSAN_PYTHON(PyFrame_GetBack, Object*(Object*));
  WARPSAN_PYTHON(PyFrame_GetCode, Object*(Object*));
  WARPSAN_PYTHON(PyFrame_GetLineNumber, int(Object*));
  WARPSAN_PYTHON(PyObject_GetAttrString, Object*(Object*, const char*));
  WARPSAN_PYTHON(PyUnicode_EncodeFSDefault, Object*(Object*));
  WARPSAN_PYTHON(PyBytes_AsString, const char*(Object*));
  WARPSAN_PYTHON(Py_IncRef, void(Object*));
  WARPSAN_PYTHON(Py_DecRef, void(Object*));

  const std::filesystem::path folder_ = std::filesystem::current_path();
  Words libraries_;
  std::map<std::string, File, std::less<>> files_;
  const abi::SourceLocation* last_ = nullptr;
};

Lines* lines = nullptr;  // Never destroyed: findings name its lines until the process is gone.

const abi::SourceLocation* current_line() {
  const int state = lines->PyGILState_Ensure();
  const abi::SourceLocation* line = lines->current();
  lines->PyGILState_Release(state);
  return line;
}

}  // namespace

void __warpsan_name_python_lines(const char* const* libraries) {
  if (libraries != nullptr) lines = new Lines(libraries);
  runtime::find_script_lines_with(libraries != nullptr ? current_line : nullptr);
}
