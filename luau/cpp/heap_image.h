// The format of a heap image: some Lua values, and all that they reach, as bytes.
//
// An object is written in two parts. Its shape stands where it is first mentioned, and is enough to allocate it. Its
// body comes later, in the order of mention, so neither cycles nor deep nesting need recursion. A later mention is the
// object's number in that order. A table keeps each entry's place, since that decides the order of `pairs`.
//
// An image holds no code. One that stays in memory comes with a table of what it keeps by reference. One for a file
// describes each function instead, and is read against the scripts as they are by then.
#pragma once

#include "lapi.h"
#include "lgc.h"

#include <string>
#include <vector>

namespace orrery
{

// These numbers are in saved games, and so must never change.
enum class Tag : uint8_t
{
    Nil,
    False,
    True,
    Number,
    WholeNumber,
    Vector,
    Handle,
    LoopPosition,
    Pack,
    Known,
    String,
    Table,
    Closure,
    Upvalue,
    Thread,
    Buffer,
    Proxy,
    Iterator,
    BuiltIn,
    Kept,
    Prototype,
    DeadKey,
    LostFunction,
};

// The places in the list of samples, by which the library's own functions are known. The first three are the iterators
// that the library makes for each call.
enum Sample
{
    kGmatch,
    kWrappedCoroutine,
    kUtf8Codes,
    kPcall,
    kXpcall,
};

enum class ThreadKind : uint8_t
{
    // It has yet to start, or has returned.
    Idle,
    Suspended,
    Failed,
};

// The tag of a light userdata that holds a pack's number plus one. Those numbers differ from run to run.
constexpr int kPackTag = 1;

// What a reader or a writer hands back beside its result. `line` is that of a function in the chunk that `text` names.
enum class Finding : int
{
    Image,
    Chunk,
    LostFunction,
    LostCoroutine,
    LostValue,
};

using Sink = void (*)(void* context, Finding finding, const char* text, size_t length, int line);

inline Closure* sampleAt(LuaTable* samples, int index)
{
    return clvalue(&samples->array[index]);
}

// Any object can stand in a table that no script sees, even a prototype or an upvalue.
inline TValue valueOf(GCObject* object)
{
    TValue value = {};
    value.value.gc = object;
    value.tt = object->gch.tt;
    return value;
}

// Adds an object at an index of a list, counting from 0.
void setListItem(lua_State* L, LuaTable* list, size_t index, GCObject* object);

// The list of all that `orrery_name_built_ins` has named.
LuaTable* builtIns(lua_State* L);

} // namespace orrery
