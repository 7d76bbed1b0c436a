// The pictures, as HTML and SVG. None tells anything by colour alone.
#pragma once

#include "model/picture.h"
#include "report/html/markup.h"
#include "report/source_files.h"

namespace warpsan::page {

Html draw(const Timeline& timeline, SourceFiles& sources);
Html draw(const ThreadMap& map, SourceFiles& sources);
Html draw(const MemoryMap& map, SourceFiles& sources);
Html draw(const SchedulePair& pair, SourceFiles& sources);

// Patterns that the figures refer to. A page needs them once.
Html figure_patterns();

}  // namespace warpsan::page
