-- Lets Runbox Desktop record and tune a LÖVE 11 game. It does nothing unless runbox starts the game.
--
--   local runbox = require("runbox")
--   local tuning = runbox.tuning({ gravity = 1200 })
--   runbox.track("hero", x, y)      -- a point; or one number, flag or text
--   runbox.track("camera", x, y)    -- the picture's top left corner, if it scrolls
--   runbox.event("jump", x, y)
--
-- A tape's actions are names of keys, such as space.

local runbox = { tick_rate = 60 }

local folder = os.getenv("RUNBOX_RUN_DIR") ~= "" and os.getenv("RUNBOX_RUN_DIR")
local taping = os.getenv("RUNBOX_TAPING") == "1"
local tick, row, events, used, own, has_camera = 0, {}, {}, {}, {}, false

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

local function decode(text, at)
  at = text:find("%S", at or 1)
  local first = text:sub(at, at)
  if first == '"' then
    local last = at
    repeat
      last = text:find('["\\]', last + 1)
      local escaped = text:sub(last, last) == "\\"
      last = escaped and last + 1 or last
    until not escaped
    return text:sub(at + 1, last - 1):gsub("\\(.)(%x?%x?%x?%x?)", function(letter, digits)
      return letter == "u" and require("utf8").char(tonumber(digits, 16)) or (ESCAPES[letter] or letter) .. digits
    end), last + 1
  elseif first == "{" or first == "[" then
    local found, key = {}, nil
    at = text:find("%S", at + 1)
    while not text:find("^[]}]", at) do
      key = #found + 1
      if first == "{" then
        key, at = decode(text, at)
        at = text:find(":", at) + 1
      end
      found[key], at = decode(text, at)
      at = text:find("[^%s,]", at)
    end
    return found, at + 1
  end
  local word = text:match("[^%s,}%]]+", at)
  return tonumber(word) or word == "true", at + #word
end

local function encode(value)
  if type(value) == "table" then
    local parts = {}
    for key, each in (value[1] and ipairs or pairs)(value) do
      parts[#parts + 1] = (value[1] and "" or encode(key) .. ":") .. encode(each)
    end
    return (value[1] and "[%s]" or "{%s}"):format(table.concat(parts, ","))
  elseif type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(each) return ("\\u%04x"):format(each:byte()) end) .. '"'
  end
  return (value ~= value or value == 1 / 0 or value == -1 / 0) and "null" or tostring(value)
end

local function open(name)
  return assert(io.open(folder .. "/" .. name, "wb"))
end

local function write(name, bytes)
  local file = open(name)
  assert(file:write(bytes))
  assert(file:close())
end

-- Gives the table back, with the values in it that runbox asks for.
function runbox.tuning(values)
  local asked = decode(os.getenv("RUNBOX_TUNING") or "{}")
  for name in pairs(values) do
    if asked[name] ~= nil then
      if type(values[name]) ~= "table" then own[name] = values[name] end
      values[name] = asked[name]
    end
    if type(values[name]) ~= "table" then used[name] = values[name] end
  end
  return values
end

function runbox.track(name, x, y)
  if y then row[name .. ".x"], row[name .. ".y"] = x, y else row[name] = x end
  has_camera = has_camera or name == "camera"
end

function runbox.event(name, x, y)
  if folder then events[#events + 1] = { frame = tick, name = name, x = x, y = y } end
end

if not folder then return runbox end

local tape = { ticks = taping and 600 * runbox.tick_rate or 2 * runbox.tick_rate, hold = {} }
if os.getenv("RUNBOX_TAPE") then tape = decode(assert(io.open(os.getenv("RUNBOX_TAPE"), "rb")):read("*a")) end
local down = {}

local function is_down(...)
  for _, key in ipairs(type(...) == "table" and ... or { ... }) do
    if down[key] then return true end
  end
  return false
end

-- Playing and replaying both go through the tape, so that the game sees the same on each tick.
local function press_keys()
  local keys = {}
  for key in pairs(tape.hold) do keys[#keys + 1] = key end
  table.sort(keys)
  for _, key in ipairs(keys) do
    local held = false
    for _, hold in ipairs(tape.hold[key]) do held = held or (hold[1] <= tick and tick < hold[2]) end
    if held ~= (down[key] or false) then
      down[key] = held
      love.handlers[held and "keypressed" or "keyreleased"](key, key, false)
    end
    row["input." .. key] = held
  end
end

-- Returns whether the game goes on.
local function take_events()
  love.event.pump()
  for name, key, _, is_repeat in love.event.poll() do
    local holds = tape.hold[key or ""] or {}
    if name == "quit" then
      return false
    elseif taping and name == "keypressed" and not is_repeat then
      if holds[1] and holds[#holds][2] >= tick then holds[#holds][2] = tape.ticks else holds[#holds + 1] = { tick, tape.ticks } end
      tape.hold[key] = holds
    elseif taping and name == "keyreleased" and holds[1] then
      holds[#holds][2] = math.max(tick, holds[#holds][1] + 1)
    end
  end
  return true
end

local function seed()
  local number = tick
  for each in (os.getenv("RUNBOX_SEED") or ""):gmatch(".") do number = (number * 7919 + each:byte()) % 2147483647 end
  math.randomseed(number)
  love.math.setRandomSeed(number)
end

local function draw()
  love.graphics.origin()
  love.graphics.clear(love.graphics.getBackgroundColor())
  if love.draw then love.draw() end
  if not taping then
    local name = ("f%08d.png"):format(tick)
    love.graphics.captureScreenshot(function(image) write(name, image:encode("png"):getString()) end)
  end
  love.graphics.present()
end

local function finish(reason)
  if taping then write("played.json", encode({ ticks = tick, hold = tape.hold })) end
  write("result.json", encode({
    frames = tick, passed = true, reason = reason, events = events, tuning = used, own_tuning = next(own) and own,
    tick_rate = runbox.tick_rate, capture_stride = 1, capture_start = 0,
    view = { camera = has_camera and "camera" or nil, scale = love.graphics.getDPIScale() },
  }))
  return 0
end

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message), 2), "\n")
  os.exit(1)
end

local real_time = love.timer.getTime
love.keyboard.isDown, love.keyboard.isScancodeDown = is_down, is_down
love.timer.getTime = function() return tick / runbox.tick_rate end
love.timer.getDelta = function() return 1 / runbox.tick_rate end
seed()

function love.run()
  if love.load then love.load(love.arg.parseGameArguments(arg), arg) end
  love.window.setVSync(0)
  if not taping and love.audio then love.audio.setVolume(0) end
  local tracks, due = open("tracks.jsonl"), real_time()
  return function()
    local goes_on = take_events()
    if not goes_on or tick >= tape.ticks then
      assert(tracks:close())
      return finish(goes_on and "the tape ended" or "the game quit")
    end
    row = { tick = tick }
    seed()
    press_keys()
    if love.update then love.update(1 / runbox.tick_rate) end
    draw()
    tracks:write(encode(row), "\n")
    tick = tick + 1
    due = math.max(due, real_time() - 0.02) + 1 / runbox.tick_rate
    if taping then love.timer.sleep(math.max(due - real_time(), 0)) end
  end
end

return runbox
