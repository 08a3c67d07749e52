// Reading and filling scripts' tables for fast bindings. Through Luau's C API, each item would cost a call or two.

#include "lapi.h"
#include "ldebug.h"
#include "lgc.h"
#include "lstring.h"
#include "ltable.h"

#include <string.h>

static bool isEmpty(const LuaTable* table)
{
    for (int index = 0; index < table->sizearray; index++)
        if (!ttisnil(&table->array[index]))
            return false;
    for (int index = 0; index < sizenode(table); index++)
        if (!ttisnil(gval(gnode(table, index))))
            return false;
    return true;
}

extern "C" int orrery_list_length(const TValue* list)
{
    int length = luaH_getn(hvalue(list));
    return length > 0 || isEmpty(hvalue(list)) ? length : -1;
}

extern "C" const TValue* orrery_read_list(const TValue* list, int first, int count, TValue* spare)
{
    LuaTable* table = hvalue(list);
    if (count <= table->sizearray - first)
        return table->array + first;
    for (int index = 0; index < count; index++)
        spare[index] = *luaH_getnum(table, first + index + 1);
    return spare;
}

extern "C" void orrery_refill_list(lua_State* L, const float* parts, int count)
{
    LuaTable* table = hvalue(L->top - 1);
    if (table->readonly)
        luaG_readonlyerror(L);
    for (int index = luaH_getn(table); index > count; index--)
    {
        lua_pushnil(L);
        lua_rawseti(L, -2, index);
    }
    if (table->sizearray < count)
        luaH_resizearray(L, table, count);
    // The collector does not look after vectors, so it need not be told of them.
    for (TValue* item = table->array; item < table->array + count; item++, parts += 3)
        orrery::setVector(item, parts[0], parts[1], parts[2]);
}

extern "C" char* orrery_buffer_in_field(const TValue* table, const char* name, size_t nameLength, size_t size)
{
    const LuaTable* fields = hvalue(table);
    for (const LuaNode* node = gnode(fields, lmod(luaS_hash(name, nameLength), sizenode(fields)));; node += gnext(node))
    {
        const TKey* key = gkey(node);
        if (ttisstring(key) && ttisbuffer(gval(node)) && tsvalue(key)->len == nameLength && !memcmp(svalue(key), name, nameLength))
            return bufvalue(gval(node))->len == size ? bufvalue(gval(node))->data : nullptr;
        if (gnext(node) == 0)
            return nullptr;
    }
}

extern "C" void orrery_allow_interrupt(lua_State* L)
{
    orrery::allowInterrupt(L);
}
