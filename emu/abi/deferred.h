// Kernels that are lowered at their first launch.
//
// An object keeps clang's device bitcode, and if the file is large, no code for these kernels. The runtime
// has one of them compiled into a shared library, which is a module of its own but uses the file's variables.
#pragma once

#include "abi/site_notes.h"

namespace warpsan::abi {

struct DeferredKernel {
  const void* host_address;
  const char* symbol;
  const char* key;  // Names it on a command line, for which the symbol may be too long.
};

// A variable, or a constant whose address a program may compare.
struct Export {
  const char* symbol;
  const void* const* address;  // Valid once the file's module is loaded.
};

struct Import {
  const char* symbol;
  const void** address;  // Runtime: a copy of the Export's.
};

struct DeferredCode {
  const char* digest;  // Of the bitcode.
  Table<const char> bitcode;
  Table<const char* const> flags;  // Those of warpsan-lower that the file was compiled with.
  Table<const DeferredKernel> kernels;
  // These have code in the file, and are lowered again if they load an undefined value. See abi/values.h.
  Table<const DeferredKernel> lowered_kernels;
  Table<const Export> exports;
};

// What such a library offers, under the name below. It has no constructor.
struct LoweredKernel {
  Module* module;
  Table<const SiteNote> notes;
  Table<const Import> imports;
};

inline constexpr const char* lowered_kernel_symbol = "__warpsan_lowered_kernel";

}  // namespace warpsan::abi

// Called before any of the program's constructors, by an object file that has kernels in either list.
extern "C" void __warpsan_register_deferred(const warpsan::abi::Module* module,
                                            const warpsan::abi::DeferredCode* code);
