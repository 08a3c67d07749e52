// Reads a heap image: see heap_image.h. The collector does not run meanwhile, so what is made needs no protection.

#include "heap_layouts.h"
#include "lbuffer.h"
#include "ldo.h"
#include "lfunc.h"
#include "lmem.h"
#include "lstring.h"
#include "ltable.h"
#include "ludata.h"
#include "prototypes.h"
#include "serial_counters.h"

#include <string.h>
#include <unordered_set>

namespace orrery
{
namespace
{

// An image that takes more script memory than a game may have was not written by one.
constexpr size_t kMaxGrowth = size_t(1280) << 20;
constexpr size_t kMaxFunctions = 1 << 18;
// Luau's own limit on each part of a table.
constexpr size_t kMaxEntries = 1 << 26;
constexpr int kPackCategories = 255;

struct Cursor
{
    const uint8_t* next;
    const uint8_t* end;

    const char* take(size_t length)
    {
        require(length <= size_t(end - next));
        next += length;
        return reinterpret_cast<const char*>(next - length);
    }

    template<typename T>
    T take()
    {
        T value;
        memcpy(&value, take(sizeof value), sizeof value);
        return value;
    }

    uint64_t count(uint64_t most = UINT32_MAX)
    {
        uint64_t count = 0;
        for (int shift = 0; shift < 64; shift += 7)
        {
            uint8_t byte = take<uint8_t>();
            count |= uint64_t(byte & 0x7f) << shift;
            if (byte < 0x80)
                return require(count <= most), count;
        }
        throw Damaged{};
    }

    // A count of things that each take at least a byte.
    size_t items(size_t most = UINT32_MAX)
    {
        return size_t(count(std::min(most, size_t(end - next))));
    }

    int signedNumber()
    {
        uint32_t folded = uint32_t(count());
        return int(folded >> 1 ^ (0u - (folded & 1)));
    }
};

struct Header
{
    uint8_t category;
    bool hasSerial;
    uint64_t serial;
};

struct Unfinished
{
    GCObject* object;
    // For a prototype, whether it is the very function that was saved.
    bool isSame;
};

struct OpenUpvalue
{
    lua_State* thread;
    UpVal* upvalue;
    size_t slot;
};

// A closure that is to stand among a function's constants.
struct SharedClosure
{
    Proto* prototype;
    TValue* constant;
    TValue value;
};

struct Reader
{
    lua_State* L;
    Cursor in;
    LuaTable* samples;
    // What the image keeps by reference, or for a file each chunk's function by its name.
    LuaTable* outside;
    bool isFile;
    LuaTable* anchors;
    // The present number of each pack, by the number that it had.
    std::vector<int> packs;
    Sink sink;
    void* context;

    // Looking it up may run the collector, so that is done before anything is made.
    LuaTable* builtInList = builtIns(L);
    size_t memoryLimit = L->global->totalbytes + kMaxGrowth;
    std::vector<TValue> known;
    // For each prototype in `known`, by its number there, whether it is the very function that was saved.
    std::unordered_map<size_t, bool> isSameFunction;
    std::vector<Unfinished> unfinished;
    std::vector<OpenUpvalue> openUpvalues;
    std::vector<SharedClosure> sharedClosures;
    std::unordered_map<uint64_t, GCObject*> builtInsByName;
    std::unordered_map<TString*, std::vector<Proto*>> chunks;
    std::unordered_map<Proto*, std::vector<bool>> assigned;
    // The closures whose code is not what it was, so that no coroutine can go on in them.
    std::unordered_set<Closure*> changed;
    size_t keptCount = 0;

    // Maps a pack's number plus one, in which 0 stands for none.
    int presentOwner(uint64_t saved)
    {
        return saved == 0 || saved > packs.size() ? 0 : packs[saved - 1] + 1;
    }

    static uint8_t categoryOf(int owner)
    {
        return uint8_t(owner == 0 ? 0 : 1 + (owner - 1) % kPackCategories);
    }

    Header readHeader()
    {
        uint64_t bits = in.count(511);
        require(L->global->totalbytes < memoryLimit);
        L->activememcat = categoryOf(presentOwner(bits >> 1));
        return {L->activememcat, bool(bits & 1), bits & 1 ? in.take<uint64_t>() : 0};
    }

    // Reads what a script can hold.
    TValue readValue()
    {
        TValue value = readAny(in.take<Tag>());
        require(ttype(&value) < LUA_TDEADKEY);
        return value;
    }

    // Reads an object whose shape mentions no other, so that a forged image cannot make this recurse.
    TString* readText()
    {
        Tag tag = in.take<Tag>();
        require(tag == Tag::Known || tag == Tag::String);
        TValue value = readAny(tag);
        require(ttisstring(&value));
        return tsvalue(&value);
    }

    // Returns the number of a prototype in `known`.
    size_t readPrototypeNumber()
    {
        Tag tag = in.take<Tag>();
        require(tag == Tag::Known || tag == Tag::Prototype);
        size_t number = tag == Tag::Known ? in.count() : (readPrototype(), known.size() - 1);
        require(number < known.size() && ttype(&known[number]) == LUA_TPROTO);
        return number;
    }

    LuaTable* readOptionalTable()
    {
        TValue value = readValue();
        require(ttisnil(&value) || ttistable(&value));
        return ttisnil(&value) ? nullptr : hvalue(&value);
    }

    TValue readAny(Tag tag)
    {
        TValue value = {};
        switch (tag)
        {
        case Tag::Nil:
            break;
        case Tag::False:
        case Tag::True:
            setbvalue(&value, tag == Tag::True);
            break;
        case Tag::Number:
        case Tag::WholeNumber:
            setnvalue(&value, tag == Tag::Number ? in.take<double>() : in.signedNumber());
            break;
        case Tag::Vector:
            memcpy(&value, in.take(3 * sizeof(float)), 3 * sizeof(float));
            value.tt = LUA_TVECTOR;
            break;
        case Tag::Handle:
        case Tag::LoopPosition:
            setpvalue(&value, reinterpret_cast<void*>(uintptr_t(in.count())), tag == Tag::Handle ? 0 : LU_TAG_ITERATOR);
            break;
        case Tag::Pack:
            setpvalue(&value, reinterpret_cast<void*>(uintptr_t(presentOwner(in.count()))), kPackTag);
            break;
        case Tag::Known:
            require(!known.empty());
            return known[in.count(known.size() - 1)];
        case Tag::Kept:
            return known.emplace_back(nextKept());
        case Tag::BuiltIn:
            return known.emplace_back(builtIn(in.take<uint64_t>()));
        case Tag::Prototype:
            return readPrototype();
        case Tag::LostFunction:
            return lostFunction();
        default:
            return readShape(tag);
        }
        return value;
    }

    TValue nextKept()
    {
        require(!isFile && keptCount < size_t(outside->sizearray));
        return outside->array[keptCount++];
    }

    // The API of a mod that has gone is nil.
    TValue builtIn(uint64_t name)
    {
        if (builtInsByName.empty())
            for (TValue* item = builtInList->array; item < builtInList->array + builtInList->sizearray && !ttisnil(item); item++)
                builtInsByName[serialField(gcvalue(item))] = gcvalue(item);
        auto found = builtInsByName.find(name);
        return found == builtInsByName.end() ? TValue{} : valueOf(found->second);
    }

    TValue lostFunction()
    {
        require(L->global->totalbytes < memoryLimit);
        Proto* standIn = makeStandIn(L, {luaS_newliteral(L, "=the runtime"), luaS_newliteral(L, "")});
        return valueOf(obj2gco(luaF_newLclosure(L, 0, luaH_new(L, 0, 0), standIn)));
    }

    TValue readPrototype()
    {
        TValue value = isFile ? TValue{} : nextKept();
        bool isSame = !isFile;
        if (isFile)
        {
            FunctionDescription wanted{readText(), readText(), int(in.count(INT32_MAX)), int(in.count(INT32_MAX)), in.take<uint64_t>()};
            for (size_t upvalues = in.items(UINT8_MAX); upvalues > 0; upvalues--)
                wanted.upvalues.push_back(readText());
            require(wanted.chunk->len > 0 && isSameFunction.size() < kMaxFunctions);
            auto [chunk, isNew] = chunks.try_emplace(wanted.chunk);
            if (const TValue* main = luaH_getstr(outside, wanted.chunk); isNew && isLfunction(main))
                gatherPrototypes(clvalue(main)->l.p, chunk->second);
            Proto* found = findFunction(wanted, chunk->second);
            isSame = found && fingerprintOf(found) == wanted.fingerprint;
            value = valueOf(obj2gco(found ? found : makeStandIn(L, wanted)));
        }
        isSameFunction[known.size()] = isSame;
        unfinished.push_back({gcvalue(&value), isSame});
        return known.emplace_back(value);
    }

    // Returns the object that was written with the next number, if it is to be restored in place and is still there.
    GCObject* anchored()
    {
        bool isThere = anchors && known.size() < size_t(anchors->sizearray) && !ttisnil(&anchors->array[known.size()]);
        return isThere ? gcvalue(&anchors->array[known.size()]) : nullptr;
    }

    TValue readShape(Tag tag)
    {
        Header header = readHeader();
        GCObject* object = allocate(tag, header);
        if (tag != Tag::String && tag != Tag::Upvalue && header.hasSerial)
            object->gch.marked = (object->gch.marked & ~kIsDueSerial) | kHasSerial, serialField(object) = header.serial;
        else if (object->gch.marked & kHasSerial)
            object->gch.marked |= kIsDueSerial;
        if (anchors)
            setListItem(L, anchors, known.size(), object);
        if (tag != Tag::String && tag != Tag::Buffer)
            unfinished.push_back({object, true});
        return known.emplace_back(valueOf(object));
    }

    GCObject* allocate(Tag tag, const Header& header)
    {
        switch (tag)
        {
        case Tag::String:
        {
            size_t length = in.items();
            return obj2gco(luaS_newlstr(L, in.take(length), length));
        }
        case Tag::Buffer:
        {
            size_t length = in.items();
            Buffer* buffer = anchored() ? gco2buf(anchored()) : luaB_newbuffer(L, length);
            memcpy(buffer->data, in.take(length), length);
            return obj2gco(buffer);
        }
        case Tag::Table:
            return anchored() ? anchored() : obj2gco(luaH_new(L, 0, 0));
        case Tag::Upvalue:
            return anchored() ? anchored() : obj2gco(newUpvalue({}));
        case Tag::Thread:
            return anchored() ? anchored() : obj2gco(luaE_newthread(L));
        case Tag::Proxy:
            return anchored() ? anchored() : obj2gco(luaU_newudata(L, 0, UTAG_PROXY));
        case Tag::Iterator:
        {
            Closure* sample = sampleAt(samples, int(in.count(kUtf8Codes)));
            Closure* closure = anchored() ? gco2cl(anchored()) : luaF_newCclosure(L, sample->nupvalues, sample->env);
            closure->c.f = sample->c.f, closure->c.cont = sample->c.cont;
            std::copy_n(sample->c.upvals, sample->nupvalues, closure->c.upvals);
            return obj2gco(closure);
        }
        case Tag::Closure:
        {
            size_t number = readPrototypeNumber();
            Proto* prototype = gco2p(gcvalue(&known[number]));
            L->activememcat = header.category;
            Closure* closure = anchored() ? gco2cl(anchored()) : luaF_newLclosure(L, prototype->nups, L->gt, prototype);
            if (!isSameFunction[number])
                changed.insert(closure);
            return obj2gco(closure);
        }
        default:
            throw Damaged{};
        }
    }

    UpVal* newUpvalue(TValue value)
    {
        UpVal* upvalue = luaM_newgco(L, UpVal, sizeof(UpVal), L->activememcat, LUA_TUPVAL);
        luaC_init(L, upvalue, LUA_TUPVAL);
        upvalue->markedopen = 0;
        upvalue->v = &upvalue->u.value;
        upvalue->u.value = value;
        return upvalue;
    }

    void readBody(Unfinished item)
    {
        GCObject* object = item.object;
        switch (object->gch.tt)
        {
        case LUA_TTABLE:
            return readTable(&object->h);
        case LUA_TUPVAL:
            *object->uv.v = readValue();
            return;
        case LUA_TTHREAD:
            return readThread(&object->th);
        case LUA_TUSERDATA:
            object->u.metatable = readOptionalTable();
            return;
        case LUA_TPROTO:
            return readConstants(&object->p, item.isSame);
        default:
            return object->cl.isC ? readIterator(&object->cl) : readClosure(&object->cl);
        }
    }

    void readIterator(Closure* closure)
    {
        TValue* upvalues = closure->c.upvals;
        for (int at = 0; at < closure->nupvalues; at++)
        {
            TValue value = readValue();
            require(ttype(&value) == ttype(&upvalues[at]));
            upvalues[at] = value;
        }
        if (closure->c.f == sampleAt(samples, kGmatch)->c.f)
            require(nvalue(&upvalues[2]) >= 0 && nvalue(&upvalues[2]) <= tsvalue(&upvalues[0])->len + 1.0);
    }

    void readClosure(Closure* closure)
    {
        closure->env = readOptionalTable();
        closure->preload = uint8_t(in.count(1));
        require(closure->env);
        auto [needsBox, isNew] = assigned.try_emplace(closure->l.p);
        if (isNew && isFile)
            needsBox->second = assignedUpvalues(closure->l.p);
        for (int at = 0; at < closure->nupvalues; at++)
        {
            TValue value = readAny(in.take<Tag>());
            require(ttype(&value) != LUA_TPROTO);
            closure->l.uprefs[at] = isFile && needsBox->second[at] && !ttisupval(&value) ? valueOf(obj2gco(newUpvalue(value))) : value;
        }
    }

    void readConstants(Proto* prototype, bool isSame)
    {
        while (size_t place = in.count())
        {
            TValue value = readValue();
            TValue* constant = isSame && place <= size_t(prototype->sizek) ? &prototype->k[place - 1] : nullptr;
            if (constant && isLfunction(constant) && isLfunction(&value) && clvalue(constant)->l.p == clvalue(&value)->l.p)
                sharedClosures.push_back({prototype, constant, value});
        }
        for (size_t children = in.items(); children > 0; children--)
            readPrototypeNumber();
    }

    void readTable(LuaTable* table)
    {
        uint64_t flags = in.count(3);
        int arraySize = int(in.items(kMaxEntries)), nodes = int(in.items(kMaxEntries)), lastFree = in.signedNumber();
        require((nodes & (nodes - 1)) == 0 && lastFree <= nodes && lastFree >= -arraySize);
        require(uint64_t(L->global->totalbytes) + uint64_t(arraySize) * sizeof(TValue) + uint64_t(nodes) * sizeof(LuaNode) < memoryLimit);
        resetTable(L, table, arraySize, nodes);
        table->readonly = flags & 1, table->safeenv = flags >> 1, table->lastfree = lastFree;
        table->metatable = readOptionalTable();
        for (int at = 0; at < arraySize; at++)
            table->array[at] = readValue();
        for (LuaNode* node = table->node; node < table->node + nodes; node++)
        {
            Tag tag = in.take<Tag>();
            if (tag == Tag::Nil)
                continue;
            if (tag == Tag::DeadKey)
                gkey(node)->tt = LUA_TDEADKEY, gkey(node)->extra[0] = in.signedNumber();
            else
            {
                TValue key = readAny(tag), value = readValue();
                require(ttype(&key) < LUA_TDEADKEY);
                // An entry whose key has been lost goes too.
                if (ttisnil(&key))
                    key.tt = LUA_TDEADKEY, value = {};
                setnodekey(L, node, &key);
                node->val = value;
            }
            gnext(node) = in.signedNumber();
        }
        if (isFile)
            settleEntries(L, table);
    }

    void readThread(lua_State* thread)
    {
        ThreadKind kind = ThreadKind(in.count(uint8_t(ThreadKind::Failed)));
        thread->owner = presentOwner(in.count());
        thread->activememcat = categoryOf(thread->owner);
        size_t size = in.items(LUAI_MAXCSTACK);
        require(L->global->totalbytes + size * sizeof(TValue) < memoryLimit);
        luaD_checkstack(thread, int(size) + LUA_MINSTACK);
        for (size_t slot = 0; slot < size; slot++)
        {
            TValue value = readValue();
            *thread->top++ = value;
        }
        thread->ci->top = thread->top + LUA_MINSTACK;
        if (kind == ThreadKind::Suspended)
            readFrames(thread);
        else
            thread->status = kind == ThreadKind::Failed ? (require(size > 0), LUA_ERRRUN) : LUA_OK;
    }

    void readFrames(lua_State* thread)
    {
        size_t size = thread->top - thread->stack, yielded = in.count(size), function = 1, frames = in.items(LUAI_MAXCALLS);
        Proto* lost = nullptr;
        require(frames > 0);
        for (; frames > 0; frames--)
        {
            SavedFrame frame{size_t(in.count(size)), size_t(in.count()), size_t(in.count())};
            if (lost)
                continue;
            require(function < size && ttisfunction(thread->stack + function));
            if (Closure* closure = clvalue(thread->stack + function); changed.count(closure) || (!closure->isC && isStandIn(closure->l.p)))
                lost = closure->l.p;
            else
                function = pushFrame(thread, function, frame, frames == 1, samples);
        }
        size_t below = size;
        while (size_t slot = in.count(below - 1))
        {
            TValue box = readAny(in.take<Tag>());
            require(ttisupval(&box));
            if (!lost)
                openUpvalues.push_back({thread, upvalue(&box), slot});
            below = slot;
        }
        if (lost)
        {
            sink(context, Finding::LostCoroutine, getstr(lost->source), lost->source->len, lost->linedefined);
            return lua_resetthread(thread);
        }
        require(thread->top - yielded >= thread->ci->base);
        thread->base = thread->top - yielded;
        thread->status = LUA_YIELD;
    }

    // Returns a list of the roots.
    LuaTable* read()
    {
        bool hasWeakTables = in.count(1);
        std::unordered_map<uint32_t, uint32_t> counts;
        for (size_t files = in.items(kMaxFunctions); files > 0; files--)
        {
            uint32_t file = uint32_t(in.count());
            counts[file] = uint32_t(in.count());
        }
        LuaTable* roots = luaH_new(L, int(in.items(kMaxEntries)), 0);
        for (int at = 0; at < roots->sizearray; at++)
            roots->array[at] = readValue();
        for (size_t next = 0; next < unfinished.size(); next++)
            readBody(unfinished[next]);
        require(in.next == in.end);

        // The image is sound, so what the running game shares with it may now change.
        for (size_t at = 0; at < openUpvalues.size(); at++)
        {
            auto [thread, upvalue, slot] = openUpvalues[at];
            require(!upisopen(upvalue));
            reopenUpvalue(thread, upvalue, slot, thread->openupval ? openUpvalues[at - 1].upvalue : nullptr);
        }
        for (SharedClosure& shared : sharedClosures)
        {
            *shared.constant = shared.value;
            luaC_barrier(L, shared.prototype, shared.constant);
        }
        lua_Callbacks& state = L->global->cb;
        state.hasweaktables |= hasWeakTables;
        (state.serials ? state.serials : state.serials = new SerialCounters)->byFile = std::move(counts);
        return roots;
    }
};

// Readies the objects that are to be restored in place. Returns false if one is a coroutine that is running.
bool prepareAnchors(lua_State* L, LuaTable* anchors)
{
    auto threadAt = [&](int at)
    {
        return ttisthread(&anchors->array[at]) ? thvalue(&anchors->array[at]) : nullptr;
    };
    for (int at = 0; at < anchors->sizearray; at++)
        if (threadAt(at) && threadAt(at)->isactive)
            return false;
    // Between two collections, nothing that is written into an old object needs a barrier.
    luaC_fullgc(L);
    for (int at = 0; at < anchors->sizearray; at++)
        if (threadAt(at))
            lua_resetthread(threadAt(at));
    return true;
}

} // namespace
} // namespace orrery

extern "C" bool orrery_read_heap(lua_State* L, const uint8_t* image, size_t size, const int* packs, size_t packCount, bool isFile, orrery::Sink sink, void* context)
{
    LuaTable* anchors = ttistable(L->top - 1) ? hvalue(L->top - 1) : nullptr;
    if (anchors && !orrery::prepareAnchors(L, anchors))
        return false;
    uint8_t category = L->activememcat;
    orrery::Reader reader{L, {image, image + size}, hvalue(L->top - 3), hvalue(L->top - 2), isFile, anchors, {packs, packs + packCount}, sink, context};
    LuaTable* roots = nullptr;
    try
    {
        roots = reader.read();
    }
    catch (const orrery::Damaged&)
    {
    }
    L->activememcat = category;
    luaC_threadbarrier(L);
    if (roots)
        sethvalue(L, L->top - 3, roots);
    L->top -= 2;
    return roots != nullptr;
}
