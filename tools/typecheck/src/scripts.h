// Finds scripts on disk. Paths are canonical, so that a module is the same one whether it is listed or required.

#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

namespace scripts {

namespace fs = std::filesystem;

inline bool isScript(const fs::path& path) {
    const bool isDefinitions = path.extension() == ".luau" && path.stem().extension() == ".d";
    return fs::is_regular_file(path) && (path.extension() == ".lua" || path.extension() == ".luau") && !isDefinitions;
}

// Adds the scripts at or under `path`, except in folders named `tests`.
inline void collect(const fs::path& path, std::set<fs::path>& found) {
    if (isScript(path)) found.insert(fs::canonical(path));
    if (fs::is_directory(fs::symlink_status(path)) && path.filename() != "tests")
        for (const auto& entry : fs::directory_iterator(path)) collect(entry.path(), found);
}

inline bool isPack(const fs::path& folder) {
    return fs::is_regular_file(folder / "pack.toml");
}

// The pack that holds `from`; or, given a name, the nearest above or beside it whose folder bears that name.
inline std::optional<fs::path> findPack(fs::path from, const std::string& name) {
    while (from.has_relative_path()) {
        from = from.parent_path();
        if (isPack(from / name)) return from / name;
        for (const char* shelf : {"mods", "scripts"})
            if (!name.empty() && isPack(from / shelf / name)) return from / shelf / name;
    }
    return std::nullopt;
}

// The file that `require(request)` means in the file `from`.
inline std::optional<fs::path> resolve(const fs::path& from, std::string request) {
    const auto startsWith = [&](const char* prefix) { return request.rfind(prefix, 0) == 0; };
    fs::path folder = from.parent_path();
    if (!startsWith("./") && !startsWith("../")) {
        std::string packName;
        if (startsWith("@")) {
            const size_t slash = request.find('/');
            if (slash == std::string::npos) return std::nullopt;
            packName = request.substr(1, slash - 1);
            request.erase(0, slash + 1);
        }
        const auto pack = findPack(from, packName);
        if (!pack) return std::nullopt;
        folder = *pack / "lib";
        std::replace(request.begin(), request.end(), '.', '/');
    }
    for (const char* extension : {".lua", ".luau"})
        if (const fs::path path = folder / (request + extension); fs::is_regular_file(path)) return fs::canonical(path);
    return std::nullopt;
}

} // namespace scripts
