// Finding a saved function in a script that may have changed, and checking saved values against its bytecode.
#pragma once

#include "heap_image.h"

namespace orrery
{

// All that a file says of a function.
struct FunctionDescription
{
    TString* chunk;
    // It is empty for a function with no name.
    TString* name;
    int line;
    // The function's number in its chunk.
    int number;
    uint64_t fingerprint;
    std::vector<TString*> upvalues;
};

// A hash of what a function does. It leaves out lines, and the functions within it.
uint64_t fingerprintOf(Proto* prototype);

// Lists a prototype and all those within it.
void gatherPrototypes(Proto* prototype, std::vector<Proto*>& all);

// Returns the function of a chunk that is the same as the one described, or else its new version, or else null.
Proto* findFunction(const FunctionDescription& wanted, const std::vector<Proto*>& chunk);

// Makes a function with the same names as the one described, which throws if it is called. It holds the old function's
// upvalues until a reload has put the new function in its place.
Proto* makeStandIn(lua_State* L, const FunctionDescription& lost);

bool isStandIn(Proto* prototype);

// Says for each upvalue whether it is assigned, here or in a function within. Luau trusts such a one to be boxed.
std::vector<bool> assignedUpvalues(Proto* prototype);

// Says whether an instruction starts at an offset, and not the second word of one.
bool startsInstruction(Proto* prototype, int offset);

} // namespace orrery
