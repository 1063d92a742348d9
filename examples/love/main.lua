-- A box hops. Right runs, and space jumps. `runbox init --engine love` puts runbox.lua beside this file.
local runbox = require("runbox")

local GROUND = 230
local tuning = runbox.tuning({ gravity = 1200, jump_speed = 420 })
local x, y, fall_speed = 40, GROUND, 0

function love.keypressed(key)
  if key == "space" and y == GROUND then
    fall_speed = -tuning.jump_speed
    runbox.event("jump", x, y)
  end
end

function love.update(dt)
  if love.keyboard.isDown("right") then x = x + 150 * dt end
  if fall_speed ~= 0 or y < GROUND then
    fall_speed = fall_speed + tuning.gravity * dt
    y = math.min(y + fall_speed * dt, GROUND)
    if y == GROUND then
      fall_speed = 0
      runbox.event("land", x, y)
    end
  end
  runbox.track("hero", x, y - 8)
  runbox.track("on_floor", y == GROUND)
end

function love.draw()
  love.graphics.clear(0.09, 0.12, 0.2)
  love.graphics.setColor(0.27, 0.43, 0.35)
  love.graphics.rectangle("fill", 0, GROUND, 480, 40)
  love.graphics.setColor(1, 0.78, 0.24)
  love.graphics.rectangle("fill", x - 8, y - 16, 16, 16)
end
