// Laying out a table's entries and a coroutine's frames as an image gives them.
//
// Luau trusts both completely, and an image may be forged. So whatever follows from the bytecode is worked out from it,
// and the rest is checked.
#pragma once

#include "heap_image.h"

namespace orrery
{

// What is thrown at an image that is not sound.
struct Damaged
{
};

inline void require(bool isSound)
{
    if (!isSound)
        throw Damaged{};
}

// Gives a table a new, empty array and hash part. `nodes` is 0 or a power of two.
void resetTable(lua_State* L, LuaTable* table, int arraySize, int nodes);

// Makes sure that each entry of a filled table can be found. If not, they are put in again, in another order.
void settleEntries(lua_State* L, LuaTable* table);

struct SavedFrame
{
    // How far its variable arguments lift its registers.
    size_t lift;
    // The offset of its next instruction.
    size_t next;
    // The line that the debugger last saw in it.
    size_t line;
};

// Adds a frame to a thread whose stack has been filled. `function` is the index there of the frame's function. Returns
// the index of the function that it is calling.
size_t pushFrame(lua_State* thread, size_t function, const SavedFrame& saved, bool isLast, LuaTable* samples);

// Makes a closed upvalue stand for a slot of a thread's stack, below all that are open in it.
void reopenUpvalue(lua_State* thread, UpVal* upvalue, size_t slot, UpVal* above);

} // namespace orrery
