warpsan_library(ptx lexer.cpp parser.cpp syntax.cpp type.cpp)
