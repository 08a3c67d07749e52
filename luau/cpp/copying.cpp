// Exact copies of values, closures included, which let many tests start from one run of their file.

#include "lapi.h"
#include "lbuffer.h"
#include "lfunc.h"
#include "lgc.h"
#include "lmem.h"
#include "ltable.h"
#include "serial_counters.h"

#include <unordered_set>
#include <vector>

namespace
{

// The collector does not run meanwhile, so the copies need no protection from it.
struct Copier
{
    lua_State* L;
    // Its keys are the values that are not copied.
    LuaTable* shared;
    // For each closure that stands among a function's constants in place of another, that other.
    LuaTable* originals;
    bool isCopyable = true;
    std::unordered_map<GCObject*, GCObject*> copies;
    std::unordered_set<Proto*> prototypes;
    std::vector<GCObject*> unfinished;

    GCObject* shallowCopy(GCObject* object)
    {
        switch (object->gch.tt)
        {
        case LUA_TTABLE:
        {
            LuaTable* table = luaH_clone(L, gco2h(object));
            table->readonly = gco2h(object)->readonly;
            table->safeenv = gco2h(object)->safeenv;
            return obj2gco(table);
        }
        case LUA_TFUNCTION:
        {
            Closure* from = gco2cl(object);
            Closure* closure = luaF_newLclosure(L, from->nupvalues, from->env, from->l.p);
            closure->preload = from->preload;
            std::copy_n(from->l.uprefs, from->nupvalues, closure->l.uprefs);
            return obj2gco(closure);
        }
        case LUA_TBUFFER:
        {
            Buffer* buffer = luaB_newbuffer(L, gco2buf(object)->len);
            std::copy_n(gco2buf(object)->data, buffer->len, buffer->data);
            return obj2gco(buffer);
        }
        default:
        {
            UpVal* upvalue = luaM_newgco(L, UpVal, sizeof(UpVal), L->activememcat, LUA_TUPVAL);
            luaC_init(L, upvalue, LUA_TUPVAL);
            upvalue->markedopen = 0;
            upvalue->v = &upvalue->u.value;
            upvalue->u.value = *gco2uv(object)->v;
            return obj2gco(upvalue);
        }
        }
    }

    // A library's iterator or wrapped coroutine keeps its progress in its upvalues. A binding's are never such values.
    static bool holdsState(Closure* closure)
    {
        return closure->nupvalues > 0 && (ttisthread(closure->c.upvals) || ttisstring(closure->c.upvals));
    }

    bool isShared(const TValue* value)
    {
        return (ttistable(value) || ttisfunction(value)) && !ttisnil(luaH_get(shared, value));
    }

    GCObject* copyOf(GCObject* object)
    {
        TValue value;
        value.value.gc = object;
        value.tt = object->gch.tt;
        bool isLibraryFunction = ttisfunction(&value) && clvalue(&value)->isC;
        if (ttisthread(&value) || ttisuserdata(&value) || (isLibraryFunction && holdsState(clvalue(&value))))
            isCopyable = false;
        if (!isCopyable || ttisstring(&value) || isLibraryFunction || isShared(&value))
            return object;

        GCObject*& copy = copies[object];
        if (!copy)
        {
            copy = shallowCopy(object);
            if (object->gch.marked & orrery::kHasSerial)
            {
                copy->gch.marked |= orrery::kHasSerial;
                orrery::serialField(copy) = orrery::serialField(object);
            }
            unfinished.push_back(copy);
        }
        return copy;
    }

    template<typename Slot>
    void redirect(Slot* slot)
    {
        if (iscollectable(slot) && ttype(slot) != LUA_TDEADKEY)
            slot->value.gc = copyOf(slot->value.gc);
    }

    void redirect(LuaTable*& table)
    {
        if (table)
            table = gco2h(copyOf(obj2gco(table)));
    }

    // Luau keeps among a function's constants the closures that it can share between calls. Prototypes are not copied,
    // so those constants are overwritten, which is why only the latest copy can be run.
    void redirectConstants(Proto* prototype)
    {
        if (!prototypes.insert(prototype).second)
            return;
        for (TValue* constant = prototype->k; constant < prototype->k + prototype->sizek; constant++)
        {
            if (!ttisfunction(constant) || clvalue(constant)->isC || clvalue(constant)->l.p->source != prototype->source)
                continue;
            TValue* original = luaH_setp(L, originals, constant, 0);
            if (ttisnil(original))
            {
                setobj2t(L, original, constant);
                luaC_barriert(L, originals, constant);
            }
            constant->value.gc = copyOf(gcvalue(original));
            luaC_barrier(L, prototype, constant);
        }
        for (int child = 0; child < prototype->sizep; child++)
            redirectConstants(prototype->p[child]);
    }

    void finish(GCObject* copy)
    {
        if (copy->gch.tt == LUA_TTABLE)
        {
            LuaTable* table = gco2h(copy);
            redirect(table->metatable);
            for (int at = 0; at < table->sizearray; at++)
                redirect(&table->array[at]);
            for (int at = 0; at < sizenode(table); at++)
            {
                // The key of an entry that was set to nil may be garbage, which is neither copied nor kept.
                LuaNode* node = gnode(table, at);
                if (ttisnil(gval(node)) && iscollectable(gkey(node)))
                    orrery::killKey(node);
                redirect(gkey(node));
                redirect(gval(node));
            }
        }
        else if (copy->gch.tt == LUA_TFUNCTION)
        {
            Closure* closure = gco2cl(copy);
            redirect(closure->env);
            for (int at = 0; at < closure->nupvalues; at++)
                redirect(&closure->l.uprefs[at]);
            redirectConstants(closure->l.p);
        }
        else if (copy->gch.tt == LUA_TUPVAL)
            redirect(gco2uv(copy)->v);
    }
};

} // namespace

extern "C" bool orrery_copy(lua_State* L)
{
    Copier copier{L, hvalue(L->top - 2), hvalue(L->top - 1)};
    luaC_threadbarrier(L);
    copier.redirect(L->top - 3);
    while (!copier.unfinished.empty())
    {
        GCObject* copy = copier.unfinished.back();
        copier.unfinished.pop_back();
        copier.finish(copy);
    }
    L->top -= 2;
    return copier.isCopyable;
}

extern "C" void orrery_remember_serials(lua_State* L)
{
    if (SerialCounters* counters = L->global->cb.serials)
        counters->remembered = counters->byFile;
}

extern "C" void orrery_restore_serials(lua_State* L)
{
    if (SerialCounters* counters = L->global->cb.serials)
        counters->byFile = counters->remembered;
}
