#include "tools/meshes/assimp_import.h"

#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "tools/common/diagnostics.h"

namespace muslin::tools {

Polygons import_with_assimp(std::string_view content, const char* format, const std::string& file) {
  Assimp::Importer importer;
  // Every step of post-processing is off, since most of them renumber the vertices.
  const aiScene* scene = importer.ReadFileFromMemory(content.data(), content.size(), 0, format);
  if (scene == nullptr || scene->mNumMeshes != 1) {
    throw InputError(file, ": Assimp cannot read it: ", printable(importer.GetErrorString()));
  }
  const aiMesh& mesh = *scene->mMeshes[0];
  Polygons polygons;
  for (const aiVector3D& p : std::span(mesh.mVertices, mesh.mNumVertices)) {
    polygons.positions.push_back({p.x, p.y, p.z});
  }
  if (mesh.HasTextureCoords(0)) {
    for (const aiVector3D& p : std::span(mesh.mTextureCoords[0], mesh.mNumVertices)) {
      polygons.uv.push_back({p.x, p.y, 0});
    }
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
      if (vertex >= mesh.mNumVertices) {
        throw InputError(file, ": face ", polygons.faces.size(), ": there is no vertex ", vertex);
      }
      polygons.corners.push_back({vertex, vertex});
    }
    polygons.faces.push_back({face.mNumIndices, 0, polygons.faces.size()});
  }
  return polygons;
}

}  // namespace muslin::tools
