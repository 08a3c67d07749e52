// Keeps the order of a table's keys the same in every run.

#include "lapi.h"
#include "lgc.h"
#include "ltable.h"
#include "serial_counters.h"

#include <string.h>

namespace orrery
{

static uint64_t serialOf(lua_State* L, GCObject* object)
{
    if ((object->gch.marked & (kHasSerial | kIsDueSerial)) != kHasSerial)
    {
        SerialCounters*& counters = L->global->cb.serials;
        if (!counters)
            counters = new SerialCounters;
        TString* chunk = runningChunk(L);
        uint32_t file = chunk ? chunk->hash : 0;
        uint64_t serial = uint64_t(file) << 32 | ++counters->byFile[file];
        if (!(object->gch.marked & kHasSerial))
            serialField(object) = serial;
        object->gch.marked = (object->gch.marked & ~kIsDueSerial) | kHasSerial;
    }
    return serialField(object);
}

void prepareKey(lua_State* L, const TValue* key)
{
    if (ttisstring(key))
        L->global->cb.hasweaktables |= tsvalue(key) == L->global->tmname[TM_MODE];
    else if (iscollectable(key))
        serialOf(L, gcvalue(key));
}

uint64_t printedAddress(lua_State* L, int index, const void* pointer)
{
    const TValue* value = luaA_toobject(L, index);
    return iscollectable(value) ? serialOf(L, gcvalue(value)) : uintptr_t(pointer);
}

void freeSerials(lua_State* L)
{
    delete L->global->cb.serials;
}

// Luau's own hash of short strings collides too often to tell them apart, so their first bytes are mixed in.
static int fingerprint(GCObject* key)
{
    if (key->gch.tt != LUA_TSTRING)
        return int(keyHash(key));
    uint32_t hash = key->ts.hash;
    for (unsigned at = 0; at < key->ts.len && at < 32; at++)
        hash = (hash ^ uint8_t(key->ts.data[at])) * 16777619u;
    return int(hash);
}

void killKey(LuaNode* node)
{
    if (ttype(gkey(node)) == LUA_TDEADKEY)
        return;
    gkey(node)->extra[0] = fingerprint(gcvalue(gkey(node)));
    setttype(gkey(node), LUA_TDEADKEY);
}

LuaNode* findDeadKey(LuaNode* node, const TValue* key)
{
    if (!iscollectable(key))
        return nullptr;
    for (;; node += gnext(node))
    {
        if (ttype(gkey(node)) == LUA_TDEADKEY && gkey(node)->extra[0] == fingerprint(gcvalue(key)))
            return node;
        if (gnext(node) == 0)
            return nullptr;
    }
}

TValue* reviveKey(lua_State* L, LuaTable* table, LuaNode* node, const TValue* key)
{
    LuaNode* dead = findDeadKey(node, key);
    if (!dead)
        return nullptr;
    setnodekey(L, dead, key);
    luaC_barriert(L, table, key);
    return gval(dead);
}

} // namespace orrery

extern "C" void orrery_clear_weak_tables(lua_State* L)
{
    lua_Callbacks& state = L->global->cb;
    if (!state.hasweaktables)
        return;
    state.clearsweaktables = true;
    lua_gc(L, LUA_GCCOLLECT, 0);
    state.clearsweaktables = false;
}
