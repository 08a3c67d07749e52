//! Links Luau to `check.cpp`, which holds `main`: the analyser has only a C++ interface that follows `require`.

#![no_main]

use luau_analyze as _;
