#include "model/site_notes.h"

void __warpsan_register_notes(const warpsan::abi::Module* module,
                              const warpsan::abi::Table<const warpsan::abi::SiteNote>* notes) {
  warpsan::add_site_notes(*module, *notes);
}
