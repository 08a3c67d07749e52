// Writes a heap image: see heap_image.h. It runs no script, and changes nothing that one could see.

#include "Luau/DenseHash.h"
#include "lstring.h"
#include "ltable.h"
#include "ludata.h"
#include "prototypes.h"
#include "serial_counters.h"

#include <map>
#include <math.h>
#include <string.h>

namespace orrery
{
namespace
{

class Bytes
{
public:
    void add(const void* data, size_t length)
    {
        memcpy(reserve(length), data, length);
        size += length;
    }

    void add(Tag tag)
    {
        *reserve(1) = char(tag);
        size++;
    }

    // Seven bits a byte, the lowest first.
    void addCount(uint64_t count)
    {
        char* next = reserve(10);
        for (; count >= 0x80; count >>= 7)
            *next++ = char(count | 0x80);
        *next++ = char(count);
        size = next - buffer.data();
    }

    void addSigned(int64_t number)
    {
        addCount(uint64_t(number) << 1 ^ uint64_t(number >> 63));
    }

    std::string buffer;
    size_t size = 0;

private:
    char* reserve(size_t length)
    {
        if (size + length > buffer.size())
            buffer.resize(2 * (size + length) + 4096);
        return buffer.data() + size;
    }
};

struct Writer
{
    lua_State* L;
    LuaTable* samples;
    // It is null for an image that goes into a file.
    LuaTable* kept;
    // If it is not null, it gets each object at its number, so that it can be restored in place.
    LuaTable* anchors;
    Sink sink;
    void* context;

    Bytes out;
    Luau::DenseHashMap<GCObject*, uint32_t> numbers;
    std::vector<GCObject*> unfinished;
    size_t keptCount = 0;
    // Stacks hold stale values, whose loss is no news.
    bool isOnStack = false;

    void report(Finding finding, TString* chunk, int line)
    {
        sink(context, finding, chunk ? getstr(chunk) : "", chunk ? chunk->len : 0, line);
    }

    void writeValue(const TValue* value)
    {
        if (iscollectable(value))
            writeObject(gcvalue(value));
        else if (ttisnumber(value))
            writeNumber(nvalue(value));
        else if (ttisvector(value))
            out.add(Tag::Vector), out.add(vvalue(value), 3 * sizeof(float));
        else if (ttislightuserdata(value))
        {
            int tag = lightuserdatatag(value);
            out.add(tag == LU_TAG_ITERATOR ? Tag::LoopPosition : tag == kPackTag ? Tag::Pack : Tag::Handle);
            out.addCount(uint32_t(uintptr_t(pvalue(value))));
        }
        else
            out.add(!ttisboolean(value) ? Tag::Nil : bvalue(value) ? Tag::True : Tag::False);
    }

    void writeNumber(double number)
    {
        if (fabs(number) < 1e9 && double(int(number)) == number && (number != 0 || !signbit(number)))
            out.add(Tag::WholeNumber), out.addSigned(int(number));
        else
            out.add(Tag::Number), out.add(&number, sizeof number);
    }

    template<typename T>
    void writeOptional(T* object)
    {
        object ? writeObject(obj2gco(object)) : out.add(Tag::Nil);
    }

    // Returns which of the library's iterators a C function is, or -1.
    int iteratorKind(Closure* closure)
    {
        for (int kind : {kGmatch, kWrappedCoroutine, kUtf8Codes})
            if (closure->c.f == sampleAt(samples, kind)->c.f)
                return kind;
        return -1;
    }

    // A test's own variables are on the stack of the thread that is writing, and go on as they are.
    bool isOnRunningStack(UpVal* upvalue)
    {
        auto holds = [&](lua_State* thread)
        {
            return uintptr_t(upvalue->v) - uintptr_t(thread->stack) < thread->stacksize * sizeof(TValue);
        };
        return holds(L) || holds(L->global->mainthread);
    }

    bool canBeWritten(GCObject* object)
    {
        switch (object->gch.tt)
        {
        case LUA_TFUNCTION:
            return !object->cl.isC || iteratorKind(&object->cl) >= 0;
        case LUA_TUSERDATA:
            return object->u.tag == UTAG_PROXY;
        case LUA_TTHREAD:
            return &object->th != L->global->mainthread && !(object->th.status == LUA_OK && object->th.ci != object->th.base_ci);
        case LUA_TUPVAL:
            return !kept || !isOnRunningStack(&object->uv);
        default:
            return true;
        }
    }

    void writeObject(GCObject* object)
    {
        if (const uint32_t* number = numbers.find(object))
            return out.add(Tag::Known), out.addCount(*number);
        bool isBuiltIn = object->gch.marked & kIsBuiltIn, isWritten = !isBuiltIn && canBeWritten(object);
        if (!isWritten && !isBuiltIn && !kept)
        {
            if (!isOnStack)
                report(Finding::LostValue, nullptr, 0);
            return out.add(object->gch.tt == LUA_TFUNCTION ? Tag::LostFunction : Tag::Nil);
        }

        if (isWritten)
            writeShape(object);
        else if (kept)
            out.add(Tag::Kept), setListItem(L, kept, keptCount++, object);
        else
            out.add(Tag::BuiltIn), out.add(&serialField(object), sizeof(uint64_t));

        // What its shape mentions has been numbered before it.
        uint32_t number = uint32_t(numbers.size());
        numbers[object] = number;
        if (isWritten && anchors)
            setListItem(L, anchors, number, object);
        if (isWritten && object->gch.tt != LUA_TSTRING && object->gch.tt != LUA_TBUFFER)
            unfinished.push_back(object);
    }

    void writeHeader(Tag tag, GCObject* object)
    {
        bool hasSerial = object->gch.marked & kHasSerial;
        out.add(tag);
        out.addCount(object->gch.memcat << 1 | hasSerial);
        if (hasSerial)
            out.add(&serialField(object), sizeof(uint64_t));
    }

    void writeShape(GCObject* object)
    {
        switch (object->gch.tt)
        {
        case LUA_TSTRING:
            writeHeader(Tag::String, object);
            out.addCount(object->ts.len);
            return out.add(getstr(&object->ts), object->ts.len);
        case LUA_TBUFFER:
            writeHeader(Tag::Buffer, object);
            out.addCount(object->buf.len);
            return out.add(object->buf.data, object->buf.len);
        case LUA_TTABLE:
            return writeHeader(Tag::Table, object);
        case LUA_TUPVAL:
            return writeHeader(Tag::Upvalue, object);
        case LUA_TTHREAD:
            return writeHeader(Tag::Thread, object);
        case LUA_TUSERDATA:
            return writeHeader(Tag::Proxy, object);
        case LUA_TPROTO:
            return writePrototype(&object->p);
        default:
            writeHeader(object->cl.isC ? Tag::Iterator : Tag::Closure, object);
            return object->cl.isC ? out.addCount(iteratorKind(&object->cl)) : writeObject(obj2gco(object->cl.l.p));
        }
    }

    void writePrototype(Proto* prototype)
    {
        out.add(Tag::Prototype);
        if (isStandIn(prototype))
            report(Finding::LostFunction, prototype->source, prototype->linedefined);
        if (kept)
            return setListItem(L, kept, keptCount++, obj2gco(prototype));
        uint64_t fingerprint = fingerprintOf(prototype);
        report(Finding::Chunk, prototype->source, prototype->linedefined);
        writeOptional(prototype->source);
        writeOptional(prototype->debugname ? prototype->debugname : luaS_newliteral(L, ""));
        out.addCount(prototype->linedefined);
        out.addCount(prototype->bytecodeid);
        out.add(&fingerprint, sizeof fingerprint);
        out.addCount(prototype->sizeupvalues);
        for (int at = 0; at < prototype->sizeupvalues; at++)
            writeOptional(prototype->upvalues[at]);
    }

    void writeBody(GCObject* object)
    {
        switch (object->gch.tt)
        {
        case LUA_TTABLE:
            return writeTable(&object->h);
        case LUA_TUPVAL:
            return writeValue(object->uv.v);
        case LUA_TTHREAD:
            return writeThread(&object->th);
        case LUA_TUSERDATA:
            return writeOptional(object->u.metatable);
        case LUA_TPROTO:
            return writeConstants(&object->p);
        default:
            return writeClosure(&object->cl);
        }
    }

    void writeClosure(Closure* closure)
    {
        if (!closure->isC)
            writeOptional(closure->env), out.addCount(closure->preload);
        for (int at = 0; at < closure->nupvalues; at++)
            writeValue(closure->isC ? &closure->c.upvals[at] : &closure->l.uprefs[at]);
    }

    // Luau keeps among a function's constants the closures that it can share between calls. They are state like any
    // other, since a script can compare them.
    void writeConstants(Proto* prototype)
    {
        for (int at = 0; at < prototype->sizek; at++)
            if (const TValue* constant = &prototype->k[at]; isLfunction(constant) && clvalue(constant)->l.p->source == prototype->source)
                out.addCount(at + 1), writeValue(constant);
        out.addCount(0);
        out.addCount(prototype->sizep);
        for (int child = 0; child < prototype->sizep; child++)
            writeObject(obj2gco(prototype->p[child]));
    }

    void writeTable(LuaTable* table)
    {
        int nodes = table->node == &luaH_dummynode ? 0 : sizenode(table);
        out.addCount((table->readonly & 1) | (table->safeenv ? 2 : 0));
        out.addCount(table->sizearray);
        out.addCount(nodes);
        out.addSigned(table->lastfree);
        writeOptional(table->metatable);
        for (int at = 0; at < table->sizearray; at++)
            writeValue(&table->array[at]);
        for (LuaNode* node = table->node; node < table->node + nodes; node++)
        {
            TValue key;
            getnodekey(L, &key, node);
            if (ttisnil(&key))
            {
                out.add(Tag::Nil);
                continue;
            }
            // The key of an entry that was set to nil may be garbage.
            if (ttisnil(gval(node)) && iscollectable(&key))
            {
                killKey(node);
                out.add(Tag::DeadKey), out.addSigned(gkey(node)->extra[0]);
            }
            else
                writeValue(&key), writeValue(gval(node));
            out.addSigned(gnext(node));
        }
    }

    void writeThread(lua_State* thread)
    {
        ThreadKind kind = thread->status == LUA_OK ? ThreadKind::Idle : thread->status == LUA_YIELD ? ThreadKind::Suspended : ThreadKind::Failed;
        // One that has failed keeps only its error.
        StkId first = kind == ThreadKind::Failed ? std::max(thread->top - 1, thread->stack + 1) : thread->stack + 1;
        out.addCount(uint8_t(kind));
        out.addCount(thread->owner);
        out.addCount(thread->top - first);
        isOnStack = true;
        for (StkId slot = first; slot < thread->top; slot++)
            writeValue(slot);
        isOnStack = false;
        if (kind != ThreadKind::Suspended)
            return;

        out.addCount(thread->top - thread->base);
        out.addCount(thread->ci - thread->base_ci);
        for (CallInfo* frame = thread->base_ci + 1; frame <= thread->ci; frame++)
        {
            out.addCount(frame->base - frame->func - 1);
            out.addCount(isLua(frame) ? frame->savedpc - frame->p->code : 0);
            out.addCount(frame->flags >> kLineShift);
        }
        for (UpVal* upvalue = thread->openupval; upvalue; upvalue = upvalue->u.open.threadnext)
            out.addCount(upvalue->v - thread->stack), writeObject(obj2gco(upvalue));
        out.addCount(0);
    }

    void writeCounters()
    {
        std::map<uint32_t, uint32_t> sorted;
        if (SerialCounters* counters = L->global->cb.serials)
            sorted.insert(counters->byFile.begin(), counters->byFile.end());
        out.addCount(L->global->cb.hasweaktables);
        out.addCount(sorted.size());
        for (auto [file, count] : sorted)
            out.addCount(file), out.addCount(count);
    }
};

} // namespace
} // namespace orrery

extern "C" void orrery_write_heap(lua_State* L, int rootCount, orrery::Sink sink, void* context)
{
    auto tableAt = [&](int index)
    {
        return ttistable(L->top + index) ? hvalue(L->top + index) : nullptr;
    };
    orrery::Writer writer{L, tableAt(-3), tableAt(-2), tableAt(-1), sink, context};
    writer.writeCounters();
    writer.out.addCount(rootCount);
    for (int root = 1; root <= rootCount; root++)
        writer.writeValue(luaH_getnum(tableAt(-4), root));
    for (size_t next = 0; next < writer.unfinished.size(); next++)
        writer.writeBody(writer.unfinished[next]);
    sink(context, orrery::Finding::Image, writer.out.buffer.data(), writer.out.size, 0);
}
