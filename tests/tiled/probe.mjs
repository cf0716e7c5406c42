// An extension for the test. F9 writes what is selected to the file "selection" beside the map, and
// F8 erases the selected cells of its first layer.

/**
 * @param {string} key
 * @param {(map: TileMap) => void} act
 */
function bind(key, act) {
  const action = tiled.registerAction(key, () => act(/** @type {TileMap} */ (tiled.activeAsset)));
  action.text = key;
  action.shortcut = key;
  tiled.extendMenu("Map", [{ action: key }]);
}

bind("F9", (map) => {
  const { x, y, width, height } = map.selectedArea.boundingRect;
  const words = [FileInfo.fileName(map.fileName)]
    .concat(map.selectedObjects.map((object) => object.name))
    .concat(width > 0 ? [`${x},${y} ${width}x${height}`] : []);
  const file = new TextFile(`${FileInfo.path(map.fileName)}/selection`, TextFile.WriteOnly);
  file.write(words.join(" "));
  file.commit();
});

bind("F8", (map) => {
  map.selectedObjects = [];
  map.selectedLayers = [map.layerAt(0)];
  tiled.trigger("Delete");
});
