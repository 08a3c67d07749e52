#pragma once

#include <stdint.h>
#include <unordered_map>

// An object gets its serial number when it is first used as a key or printed, from the count of the file that does so.
// With a count for each file, neither a test nor a mod changes the order of the game's sets.
struct SerialCounters
{
    // The key is the hash of the file's name.
    std::unordered_map<uint32_t, uint32_t> byFile;
    // The counts that each test starts from.
    std::unordered_map<uint32_t, uint32_t> remembered;
};
