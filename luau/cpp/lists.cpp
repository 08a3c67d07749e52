// Reading and filling scripts' lists many items at a time. Through Luau's C API, each item would cost a call or two.

#include "lapi.h"
#include "ldebug.h"
#include "lgc.h"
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

extern "C" void orrery_read_list(const TValue* list, int first, int count, TValue* items)
{
    LuaTable* table = hvalue(list);
    if (count <= table->sizearray - first)
        memcpy(items, table->array + first, count * sizeof(TValue));
    else
        for (int index = 0; index < count; index++)
            items[index] = *luaH_getnum(table, first + index + 1);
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

extern "C" void orrery_allow_interrupt(lua_State* L)
{
    orrery::allowInterrupt(L);
}
