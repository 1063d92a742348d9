function love.conf(t)
  t.window.title, t.window.width, t.window.height = "Hop", 480, 270
end
