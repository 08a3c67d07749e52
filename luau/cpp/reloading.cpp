// Changes the whole heap, for a file that is reloaded or a mod that is taken out.

#include "lapi.h"
#include "lgc.h"
#include "lmem.h"
#include "ltable.h"

#include <string.h>

// Calls `visit` with every object that may still be in use. A dead one may point at objects that have been freed.
template<typename Visit>
static void forEachObject(lua_State* L, Visit visit)
{
    auto visitLiving = [&](GCObject* object)
    {
        if (!isdead(L->global, object))
            visit(object);
    };
    auto callback = [](void* context, lua_Page*, GCObject* object)
    {
        (*static_cast<decltype(visitLiving)*>(context))(object);
        return false;
    };
    luaM_visitgco(L, &visitLiving, callback);
}

// Calls `visit` with each value of a table, and with whether that is its `__index`.
template<typename Visit>
static void forEachValue(lua_State* L, LuaTable* table, Visit visit)
{
    for (int at = 0; at < table->sizearray; at++)
        visit(&table->array[at], false);
    for (int at = 0; at < sizenode(table); at++)
    {
        LuaNode* node = gnode(table, at);
        visit(gval(node), ttisstring(gkey(node)) && tsvalue(gkey(node)) == L->global->tmname[TM_INDEX]);
    }
}

extern "C" void orrery_replace_everywhere(lua_State* L, int index)
{
    LuaTable* replacements = hvalue(luaA_toobject(L, index));
    auto update = [&](GCObject* object)
    {
        if (object->gch.tt != LUA_TTABLE)
            return;
        LuaTable* table = gco2h(object);
        auto replace = [&](TValue* value, bool isClass)
        {
            const TValue* replacement = ttisfunction(value) || isClass ? luaH_get(replacements, value) : luaO_nilobject;
            if (!ttisnil(replacement))
            {
                setobj2t(L, value, replacement);
                luaC_barriert(L, table, value);
            }
        };
        forEachValue(L, table, replace);
        if (table->metatable)
        {
            TValue metatable;
            sethvalue(L, &metatable, table->metatable);
            replace(&metatable, true);
            table->metatable = hvalue(&metatable);
        }
    };
    forEachObject(L, update);
}

extern "C" void orrery_replace_functions_of(lua_State* L, const char* prefix, int index)
{
    const TValue* replacement = luaA_toobject(L, index);
    size_t length = strlen(prefix);
    auto update = [&](GCObject* object)
    {
        auto replace = [&](TValue* value, bool)
        {
            if (ttisfunction(value) && !clvalue(value)->isC && strncmp(getstr(clvalue(value)->l.p->source), prefix, length) == 0)
            {
                setobj(L, value, replacement);
                luaC_barrier(L, &object->gch, value);
            }
        };
        if (object->gch.tt == LUA_TTABLE)
            forEachValue(L, gco2h(object), replace);
        else if (object->gch.tt == LUA_TUPVAL && !upisopen(gco2uv(object)))
            replace(gco2uv(object)->v, false);
        else if (object->gch.tt == LUA_TFUNCTION && !gco2cl(object)->isC)
            for (int at = 0; at < gco2cl(object)->nupvalues; at++)
                replace(&gco2cl(object)->l.uprefs[at], false);
    };
    forEachObject(L, update);
}
