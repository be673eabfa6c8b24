-- Errors, coroutines, the collector, and each of the standard libraries.
print(_VERSION, arg[1], arg[2] + 1, #io.read("l"), #io.read("a"))

print(pcall(error, "plain"))
print(select(2, pcall(error, {code = 7})).code)
print(pcall(function() return nil + 1 end))
print(xpcall(function() local t = {} ; return t.a.b end, function(text) return "handled: " .. text end))
print(pcall(pcall, error))
print(pcall(string.gsub, "abc", ".", function(c) if c == "b" then error("in gsub") end end))
print(pcall(table.sort, {3, 2, 1}, function() error("in sort") end))
print(load("x = = 1"))
print(pcall(function() return 1 // 0 end))
print(pcall(string.rep, "x", 1 << 62, "yy"))
local function nest(depth) if depth == 0 then error("deep", 0) end return select(2, pcall(nest, depth - 1)) end
print(nest(20))
print(pcall(function()
    local guard <close> = setmetatable({}, {__close = function(_, cause) print("closed by", cause) end})
    error("leaving")
end))

local squares = coroutine.wrap(function() for n = 1, 3 do coroutine.yield(n * n) end end)
print(squares(), squares(), squares())
local worker = coroutine.create(function(first)
    print(pcall(function() error(coroutine.yield(first + 1)) end))
    for word in coroutine.wrap(function() coroutine.yield("inner") end) do coroutine.yield(word) end
    error("last")
end)
for _, sent in ipairs {1, "across pcall", 3, 4} do print(coroutine.resume(worker, sent)) end
print(coroutine.status(worker), debug.traceback(worker))

local weak = setmetatable({}, {__mode = "v"})
weak[1] = setmetatable({}, {__gc = function() print("collected") end})
local function tree(depth) return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)} end
for _ = 1, 4 do tree(7) end
collectgarbage()
print(weak[1])

math.randomseed(42)
local numbers = {}
for at = 1, 200 do numbers[at] = math.random(1000) end
table.sort(numbers)
print(table.concat(numbers, ",", 95, 105), math.maxinteger + 1, -7 // 2, -7 % 2.5, 2 ^ 53, 1e308 * 10, 0x1p-1074, math.tointeger(3.0))
print(("%5.2f|%-6s|%q|%a|%g|%x"):format(math.pi, "é", "a\n\0", 0.1, math.sqrt(2), -1), math.sin(1), math.log(8, 2), tonumber("0x.8p1"))
print(("one two  three"):gsub("(%w+)%s+(%w+)", "%2 %1"), ("f(a(b)c)"):match("%b()"), utf8.len("añ€😀"), utf8.char(0x20AC))
print(string.unpack("<i3dz", string.pack("<i3dz", -5, 0.25, "text")))
print(load(string.dump(function(a) return a << 62 | 1 end))(3))

local file = assert(io.open("notes", "w+"))
file:write(12.5, " 0x10\n", "rest"):seek("set")
print(file:read("n", "n", "l", "a"))
print(file:close(), os.rename("notes", "moved"), os.remove("moved"), io.open("moved"))
print(os.date("!%F %T %a", 1e9), os.time {year = 2000, month = 14, day = 1, hour = 0}, os.setlocale(), os.getenv("ABSENT"))
