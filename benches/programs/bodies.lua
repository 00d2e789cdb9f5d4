local sqrt = math.sqrt

---@param bodies table[]
---@param dt number
local function advance(bodies, dt)
  for i = 1, #bodies do
    local a = bodies[i]
    for j = i + 1, #bodies do
      local b = bodies[j]
      local dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
      local d2 = dx * dx + dy * dy + dz * dz + 0.01
      local force = dt / (d2 * sqrt(d2))
      a.vx = a.vx - dx * b.mass * force
      a.vy = a.vy - dy * b.mass * force
      a.vz = a.vz - dz * b.mass * force
      b.vx = b.vx + dx * a.mass * force
      b.vy = b.vy + dy * a.mass * force
      b.vz = b.vz + dz * a.mass * force
    end
  end
  for i = 1, #bodies do
    local c = bodies[i]
    c.x = c.x + dt * c.vx
    c.y = c.y + dt * c.vy
    c.z = c.z + dt * c.vz
  end
end

local bodies = {}
for i = 0, 7 do
  local t = i + 0.0
  bodies[i + 1] = { x = t, y = t * t / 8, z = 1 - t / 3, vx = 0.1 * t, vy = 0.2, vz = -0.05 * t, mass = 1 + t / 4 }
end
for _ = 1, 60000 do advance(bodies, 0.001) end
local sum = 0
for _, c in ipairs(bodies) do sum = sum + (c.x * c.vx + c.y * c.vy + c.z * c.vz) end
print(string.format("%.6f", sum))
