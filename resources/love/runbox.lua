-- Lets Runbox Desktop record and tune a LÖVE 11 game. It does nothing unless runbox starts the game.
--
--   local runbox = require("runbox")
--   local tuning = runbox.tuning({ gravity = 1200 })
--   runbox.track("hero", x, y)      -- a point; or one number, flag or text
--   runbox.track("camera", x, y)    -- the picture's top left corner, if it scrolls
--   runbox.event("jump", x, y)
--
-- A tape's actions are names of keys, such as space. While you play from Runbox Desktop, its sliders change `tuning`.

local runbox = { tick_rate = 60 }

local folder = os.getenv("RUNBOX_RUN_DIR")
if folder == "" then folder = nil end
local taping = os.getenv("RUNBOX_TAPING") == "1"
local linked = os.getenv("RUNBOX_BY_HAND") == "1"
local in_hand = false -- A person plays the linked game, which then has the real keyboard and clock.
local tick = 0
local row = {} -- The tracks of this tick.
local events = {}
local used_tuning = {}
local tuning_tables = {}
local live_values = {} -- Those that were set on the running game, which may call `tuning` again.
local own_tuning = {} -- The game's own values, where runbox asked for others.
local has_camera = false

-- JSON. Each decoder returns the value that starts at `at`, and the place after it.

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local decode

local function unescape(letter, digits)
  if letter == "u" then return require("utf8").char(tonumber(digits, 16)) end
  return (ESCAPES[letter] or letter) .. digits
end

local function decode_string(text, at)
  local last = text:find('["\\]', at + 1)
  while text:sub(last, last) == "\\" do
    last = text:find('["\\]', last + 2)
  end
  local value = text:sub(at + 1, last - 1):gsub("\\(.)(%x?%x?%x?%x?)", unescape)
  return value, last + 1
end

local function decode_table(text, at)
  local is_object = text:sub(at, at) == "{"
  local found = {}
  at = text:find("%S", at + 1)
  while not text:find("^[]}]", at) do
    local key = #found + 1
    if is_object then
      key, at = decode(text, at)
      at = text:find(":", at) + 1
    end
    found[key], at = decode(text, at)
    at = text:find("[^%s,]", at)
  end
  return found, at + 1
end

function decode(text, at)
  at = text:find("%S", at or 1)
  local first = text:sub(at, at)
  if first == '"' then return decode_string(text, at) end
  if first == "{" or first == "[" then return decode_table(text, at) end
  local word = text:match("[^%s,}%]]+", at)
  return tonumber(word) or word == "true", at + #word
end

local function encode(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(each) return ("\\u%04x"):format(each:byte()) end) .. '"'
  end
  if type(value) ~= "table" then
    local is_nan = value ~= value
    if is_nan or value == math.huge or value == -math.huge then return "null" end
    return tostring(value)
  end
  local parts = {}
  if value[1] then
    for _, each in ipairs(value) do table.insert(parts, encode(each)) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, each in pairs(value) do table.insert(parts, encode(key) .. ":" .. encode(each)) end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- What a game calls.

-- Gives the table back, with the values in it that runbox asks for.
function runbox.tuning(values)
  local asked = decode(os.getenv("RUNBOX_TUNING") or "{}")
  for name, value in pairs(live_values) do asked[name] = value end
  for name in pairs(values) do
    if asked[name] ~= nil then
      if type(values[name]) ~= "table" then own_tuning[name] = values[name] end
      values[name] = asked[name]
    end
    if type(values[name]) ~= "table" then used_tuning[name] = values[name] end
  end
  table.insert(tuning_tables, values)
  return values
end

local function set_live(changes)
  for name, value in pairs(changes) do
    live_values[name] = value
    for _, values in ipairs(tuning_tables) do
      if values[name] ~= nil then values[name] = value end
    end
  end
end

function runbox.track(name, x, y)
  if name == "tick" then error("A track can't be called tick, as that counts the ticks. Rename it.", 2) end
  if y then
    row[name .. ".x"], row[name .. ".y"] = x, y
  else
    row[name] = x
  end
  if name == "camera" then has_camera = true end
end

function runbox.event(name, x, y)
  if folder then table.insert(events, { frame = tick, name = name, x = x, y = y }) end
end

if not folder and not linked then return runbox end

-- Puts a function in place of one of LÖVE's or Lua's, until the game is in hand.
local function stand_in(library, name, replacement)
  local real = library[name]
  library[name] = function(...)
    if in_hand then return real(...) end
    return replacement(...)
  end
end

-- The keyboard. Playing and replaying both go through the tape, so that the game sees the same on each tick.

-- A hold is the tick on which a key is pressed, and the tick on which it is released.
local tape = { ticks = (taping and 600 or 2) * runbox.tick_rate, hold = {} }
if os.getenv("RUNBOX_TAPE") then tape = decode(assert(io.open(os.getenv("RUNBOX_TAPE"), "rb")):read("*a")) end
local down = {}

local function is_down(...)
  local keys = { ... }
  if type(keys[1]) == "table" then keys = keys[1] end
  for _, key in ipairs(keys) do
    if down[key] then return true end
  end
  return false
end

stand_in(love.keyboard, "isDown", is_down)
stand_in(love.keyboard, "isScancodeDown", is_down)

local function is_held_on_tape(key)
  for _, hold in ipairs(tape.hold[key]) do
    if hold[1] <= tick and tick < hold[2] then return true end
  end
  return false
end

local function press_keys()
  local keys = {}
  for key in pairs(tape.hold) do table.insert(keys, key) end
  table.sort(keys)
  for _, key in ipairs(keys) do
    local held = is_held_on_tape(key)
    if held ~= is_down(key) then
      down[key] = held
      love.handlers[held and "keypressed" or "keyreleased"](key, key, false)
    end
    row["input." .. key] = held
  end
end

local function tape_press(key)
  tape.hold[key] = tape.hold[key] or {}
  local holds = tape.hold[key]
  local last = holds[#holds]
  if last and last[2] >= tick then
    last[2] = tape.ticks
  else
    table.insert(holds, { tick, tape.ticks })
  end
end

local function tape_release(key)
  local holds = tape.hold[key] or {}
  local last = holds[#holds]
  if last then last[2] = math.max(tick, last[1] + 1) end
end

-- Returns whether the game goes on.
local function take_system_events()
  love.event.pump()
  for name, key, _, is_repeat in love.event.poll() do
    if name == "quit" then return false end
    if taping and name == "keypressed" and not is_repeat then tape_press(key) end
    if taping and name == "keyreleased" then tape_release(key) end
  end
  return true
end

-- The game's own events. They wait apart from the system's, which a replay must not see.

local pushed = {}
local real_push, real_clear = love.event.push, love.event.clear

stand_in(love.event, "push", function(name, ...)
  if name == "quit" then return real_push(name, ...) end
  table.insert(pushed, { name = name, count = select("#", ...), ... })
  return true
end)

function love.event.clear()
  pushed = {}
  real_clear()
end

local function deliver_pushed_events()
  while pushed[1] do
    local event = table.remove(pushed, 1)
    love.handlers[event.name](unpack(event, 1, event.count))
  end
end

-- Chance and time.

local function hash(text, number)
  for each in text:gmatch(".") do number = (number * 7919 + each:byte()) % 2147483647 end
  return number
end

local run_seed = os.getenv("RUNBOX_SEED") or ""

local function seed_generators()
  local number = hash(run_seed, tick)
  math.randomseed(number)
  love.math.setRandomSeed(number)
end

local real_timer, real_time, real_date = love.timer.getTime, os.time, os.date
local in_hand_since = 0

function love.timer.getTime()
  return tick / runbox.tick_rate + (in_hand and real_timer() - in_hand_since or 0)
end

stand_in(love.timer, "getDelta", function() return 1 / runbox.tick_rate end)

-- Many games seed a generator with the time of day, so the run's seed decides what time it is.
local start_time = 1700000000 + hash(run_seed, 0) % 100000000

function os.time(date)
  if date then return real_time(date) end
  return start_time + math.floor(love.timer.getTime())
end

function os.date(format, time)
  return real_date(format or "%c", time or os.time())
end

-- Each reading moves it on a little, so that a loop which waits for it ends.
local clock_readings = 0

function os.clock()
  clock_readings = clock_readings + 1
  return love.timer.getTime() + clock_readings / 1e6
end

seed_generators()

-- Saves. The game gets a copy of its save folder, which is deleted at the end.

local files = love.filesystem
local real_get_identity, real_set_identity = files.getIdentity, files.setIdentity
local own_number = hash(folder or os.getenv("RUNBOX_PORT"), 0)
local copy_identity = ("runbox-copies/%d-%d"):format(real_time(), own_number)
local identity = nil -- The name that the game gave to its save folder.

-- Lists what is in the present save folder, each folder before its contents.
local function saved_paths(prefix, paths)
  for _, name in ipairs(files.getDirectoryItems(prefix)) do
    local path = prefix .. name
    if files.getRealDirectory(path) == files.getSaveDirectory() then table.insert(paths, path) end
    if files.getInfo(path, "directory") then saved_paths(path .. "/", paths) end
  end
  return paths
end

local function delete_copy()
  if real_get_identity() ~= copy_identity then return end
  local paths = saved_paths("", {})
  for index = #paths, 1, -1 do files.remove(paths[index]) end
  os.remove(files.getSaveDirectory())
end

local function use_copy_of_saves(name, searched_last)
  if name == identity then return end
  identity = name
  delete_copy()
  real_set_identity(name, searched_last)
  local paths, contents = saved_paths("", {}), {}
  for _, path in ipairs(paths) do
    if not files.getInfo(path, "directory") then contents[path] = files.read(path) end
  end
  real_set_identity(copy_identity, searched_last)
  -- While a file is open for writing, LÖVE goes on writing to the folder that it had.
  local probe = ("runbox-%d"):format(own_number)
  if files.write(probe, "") then
    local is_in_copy = files.getRealDirectory(probe) == files.getSaveDirectory()
    files.remove(probe)
    if not is_in_copy then
      real_set_identity(name)
      error('A save file is open already. Put require("runbox") on the first line of main.lua.')
    end
  end
  for _, path in ipairs(paths) do
    if contents[path] then files.write(path, contents[path]) else files.createDirectory(path) end
  end
end

use_copy_of_saves(files.getIdentity())
files.setIdentity = use_copy_of_saves
function files.getIdentity() return identity end

local function update()
  row = { tick = tick }
  seed_generators()
  deliver_pushed_events()
  press_keys()
  -- In LÖVE's own loop, what a key's handler pushes arrives before the update.
  deliver_pushed_events()
  if love.update then love.update(1 / runbox.tick_rate) end
end

-- By hand. The game keeps its own loop, and this looks at the link whenever that takes the system's events.

local KEYS = { f5 = "again", f6 = "swap", f7 = "better", f8 = "same" }
local PAD_BUTTONS = { x = "again", y = "swap", a = "better", b = "same" } -- While Back is held.
local peer, received = nil, ""
local turn, label = nil, "" -- The number of the values that the game has, and what it shows of them.
local label_font

local function send(message)
  local body = encode(message)
  peer:send(love.data.pack("string", "<I4", #body) .. body)
end

local function next_message()
  local _, fault, part = peer:receive("*a")
  if fault ~= "timeout" then
    -- Runbox Desktop has ended the game.
    pcall(delete_copy)
    os.exit(0)
  end
  received = received .. part
  if #received < 4 then return nil end
  local last = 4 + love.data.unpack("<I4", received)
  if #received < last then return nil end
  local message = decode(received:sub(5, last))
  received = received:sub(last + 1)
  return message
end

local function take_messages()
  for message in next_message do
    label = message.label or label
    if message.kind == "put" then
      set_live(message.values)
      turn = message.turn
      send({ kind = "in_hand", turn = turn })
    end
  end
end

local function press(button)
  if turn then send({ kind = "pressed", button = button, turn = turn }) end
end

local function keep_our_keys()
  local handlers = love.handlers
  local key_down, key_up, pad_down = handlers.keypressed, handlers.keyreleased, handlers.gamepadpressed
  function handlers.keypressed(key, scancode, is_repeat)
    if not KEYS[key] then return key_down(key, scancode, is_repeat) end
    if not is_repeat then press(KEYS[key]) end
  end
  function handlers.keyreleased(key, scancode)
    if not KEYS[key] then return key_up(key, scancode) end
  end
  function handlers.gamepadpressed(pad, button)
    if PAD_BUTTONS[button] and pad:isGamepadDown("back") then return press(PAD_BUTTONS[button]) end
    if button ~= "back" then return pad_down(pad, button) end
  end
end

-- Plays the tape up to its `from`, unseen and unheard.
local function play_to_the_start()
  local volume = love.audio and love.audio.getVolume()
  if volume then love.audio.setVolume(0) end
  while tick < (tape.from or 0) do
    update()
    love.graphics.origin()
    if love.draw then love.draw() end
    tick = tick + 1
  end
  tape.hold = {}
  for key, is_held in pairs(down) do
    down[key] = false
    if is_held then love.handlers.keyreleased(key, key) end
  end
  deliver_pushed_events()
  if volume then love.audio.setVolume(volume) end
end

local function hand_over()
  play_to_the_start()
  in_hand, in_hand_since = true, real_timer()
  keep_our_keys()
  peer = assert(require("socket").connect("127.0.0.1", tonumber(os.getenv("RUNBOX_PORT"))))
  peer:setoption("tcp-nodelay", true)
  send({ kind = "hello", protocol = 2, token = os.getenv("RUNBOX_TOKEN") })
  peer:settimeout(0)
  -- Or the first update would be given all the time that the tape took.
  love.timer.step()
end

local function draw_label()
  local graphics = love.graphics
  label_font = label_font or graphics.newFont(13)
  local width, lines = label_font:getWrap(label, graphics.getWidth() - 20)
  graphics.push("all")
  graphics.reset()
  graphics.setColor(0, 0, 0, 0.7)
  graphics.rectangle("fill", 6, 6, width + 8, #lines * label_font:getHeight() + 8)
  graphics.setColor(1, 1, 1)
  graphics.print(table.concat(lines, "\n"), label_font, 10, 10)
  graphics.pop()
end

if linked then
  local real_pump, real_present = love.event.pump, love.graphics.present
  function love.event.pump()
    if not in_hand then hand_over() end
    take_messages()
    real_pump()
  end
  function love.graphics.present()
    if label ~= "" then draw_label() end
    real_present()
  end
  -- Lua finalises this as LÖVE ends, however the game quits.
  runbox.at_exit = newproxy(true)
  getmetatable(runbox.at_exit).__gc = function() pcall(delete_copy) end
  return runbox
end

-- The run.

local function open_output(name)
  return assert(io.open(folder .. "/" .. name, "wb"))
end

local function write_output(name, bytes)
  local file = open_output(name)
  assert(file:write(bytes))
  assert(file:close())
end

local function draw()
  love.graphics.origin()
  love.graphics.clear(love.graphics.getBackgroundColor())
  if love.draw then love.draw() end
  -- A preview is still drawn, as a game may change its state in love.draw.
  if not taping and os.getenv("RUNBOX_PICTURES") ~= "0" then
    local name = ("f%08d.png"):format(tick)
    love.graphics.captureScreenshot(function(image) write_output(name, image:encode("png"):getString()) end)
  end
  love.graphics.present()
end

local function write_result(reason)
  if taping then write_output("played.json", encode({ ticks = tick, hold = tape.hold })) end
  local result = {
    frames = tick, passed = true, reason = reason, events = events, tuning = used_tuning,
    tick_rate = runbox.tick_rate, capture_stride = 1, capture_start = 0,
    view = { scale = love.graphics.getDPIScale() },
  }
  if next(own_tuning) then result.own_tuning = own_tuning end
  if has_camera then result.view.camera = "camera" end
  write_output("result.json", encode(result))
end

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message), 2), "\n")
  pcall(delete_copy)
  os.exit(1)
end

function love.run()
  if love.load then love.load(love.arg.parseGameArguments(arg), arg) end
  -- Such a run shows whether these values can be changed while a person plays.
  set_live(decode(os.getenv("RUNBOX_SET_LIVE") or "{}"))
  love.window.setVSync(0)
  if not taping and love.audio then love.audio.setVolume(0) end
  local tracks = open_output("tracks.jsonl")
  local next_tick_due = real_timer()
  return function()
    local goes_on = take_system_events()
    if not goes_on or tick >= tape.ticks then
      assert(tracks:close())
      write_result(goes_on and "the tape ended" or "the game quit")
      pcall(delete_copy)
      return 0
    end
    update()
    draw()
    tracks:write(encode(row), "\n")
    tick = tick + 1
    if taping then
      -- A game that has fallen behind catches up by at most 20 ms.
      next_tick_due = math.max(next_tick_due, real_timer() - 0.02) + 1 / runbox.tick_rate
      love.timer.sleep(math.max(next_tick_due - real_timer(), 0))
    end
  end
end

return runbox
