// The tables and functions of the API, which are the same in every run and so are saved by name.

#include "heap_image.h"
#include "ltable.h"
#include "lualib.h"

#include <algorithm>
#include <string.h>

namespace orrery
{

void setListItem(lua_State* L, LuaTable* list, size_t index, GCObject* object)
{
    if (index >= size_t(list->sizearray))
        luaH_resizearray(L, list, int(2 * index + 16));
    list->array[index] = valueOf(object);
    luaC_barrierfast(L, list);
}

LuaTable* builtIns(lua_State* L)
{
    luaL_findtable(L, LUA_REGISTRYINDEX, "built-ins", 0);
    return hvalue(--L->top);
}

static uint64_t within(uint64_t outer, const char* name, size_t length)
{
    return mixBytes(mixBytes(outer, ".", 1), name, length);
}

static void name(lua_State* L, LuaTable* list, const TValue* value, uint64_t path)
{
    if (!(ttistable(value) || iscfunction(value)) || gcvalue(value)->gch.marked & kIsBuiltIn)
        return;
    GCObject* object = gcvalue(value);
    object->gch.marked |= kIsBuiltIn | kHasSerial;
    serialField(object) = path;
    setListItem(L, list, luaH_getn(list), object);
    if (ttisfunction(value))
    {
        // `pairs` and `ipairs` hand out their upvalue.
        Closure* closure = clvalue(value);
        if (closure->nupvalues == 1 && iscfunction(closure->c.upvals) && clvalue(closure->c.upvals)->nupvalues == 0)
            name(L, list, closure->c.upvals, within(path, "", 0));
        return;
    }
    // What has two names, as `unpack` does, gets the one that sorts first, whatever the layout of the table.
    std::vector<LuaNode*> fields;
    for (int at = 0; at < sizenode(hvalue(value)); at++)
        if (LuaNode* node = gnode(hvalue(value), at); ttisstring(gkey(node)))
            fields.push_back(node);
    std::sort(fields.begin(), fields.end(), [](LuaNode* a, LuaNode* b) { return strcmp(svalue(gkey(a)), svalue(gkey(b))) < 0; });
    for (LuaNode* node : fields)
        name(L, list, gval(node), within(path, svalue(gkey(node)), tsvalue(gkey(node))->len));
}

} // namespace orrery

extern "C" void orrery_name_built_ins(lua_State* L, const char* name, size_t length)
{
    TValue value = L->top[-1];
    orrery::name(L, orrery::builtIns(L), &value, orrery::mixBytes(orrery::kEmptyHash, name, length));
}
