"""-- HEIGHTS SIDE OUT: makes a square grid from a file of 32-bit floats, and writes it with Blender's exporter."""

import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF exporter still uses this name.

heights_path, side, out = sys.argv[sys.argv.index("--") + 1 :]
side = int(side)
rows, columns = numpy.mgrid[:side, :side].reshape(2, -1).astype("f4")
corner = numpy.arange(side * side, dtype="i4").reshape(side, side)[:-1, :-1].reshape(-1, 1)
corners = (corner + numpy.array([0, side, side + 1, side + 1, 1, 0], "i4")).ravel()
faces = len(corners) // 3

bpy.ops.wm.read_factory_settings(use_empty=True)
mesh = bpy.data.meshes.new("terrain")
mesh.vertices.add(side * side)
mesh.vertices.foreach_set("co", numpy.column_stack([columns, -rows, 30 * numpy.fromfile(heights_path, "f4")]).ravel())
mesh.loops.add(len(corners))
mesh.loops.foreach_set("vertex_index", corners)
mesh.polygons.add(faces)
mesh.polygons.foreach_set("loop_start", numpy.arange(0, len(corners), 3, dtype="i4"))
mesh.polygons.foreach_set("loop_total", numpy.full(faces, 3, "i4"))
mesh.polygons.foreach_set("use_smooth", numpy.ones(faces, bool))
mesh.uv_layers.new().data.foreach_set("uv", (numpy.column_stack([columns, rows]) / (side - 1))[corners].ravel())
mesh.update(calc_edges=True)
bpy.context.scene.collection.objects.link(bpy.data.objects.new("terrain", mesh))
if out.endswith(".obj"):
    bpy.ops.wm.obj_export(filepath=out)
else:
    bpy.ops.export_scene.gltf(filepath=out)
