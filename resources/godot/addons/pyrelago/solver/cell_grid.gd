extends RefCounted
## The state of the cells that a ground fire has come near, and the queue in which they wait to be visited.
## ground_front.gd moves the fire over them. A cell's number counts a fireproof border round the island. Its slot is its
## index in the arrays, which grow a tile at a time, so that memory follows the fire and not the island.

@warning_ignore_start("integer_division")

const Burn := preload("../data/burn.gd")
const Seeds := preload("seeds.gd")
const Tick := preload("tick.gd")
const TILE := 32
const UNKNOWN := 0.0
const FIREPROOF := -1.0
const IDLE := -1
const NO_CORNER := 0
const MAX_TIME_S := 8.64e7
## A visited cell is improved only by more than this share of its cost; less is rounding noise.
const MIN_IMPROVEMENT := 1e-5

var width: int

var _time := PackedFloat32Array()
## How far the fire has come, in cells, taken as the radius of the front.
var _path := PackedFloat32Array()
## UNKNOWN, FIREPROOF or seconds a cell; then the drift to the east and the south.
var _ellipse := PackedVector3Array()
## The cell at which the fire last bent round something fireproof.
var _corner := PackedInt32Array()
var _seed := PackedInt32Array()
var _due := PackedInt32Array()
var _visited := PackedByteArray()
var _tiles: Dictionary[Vector2i, int] = {}
var _queue: Dictionary[int, PackedInt32Array] = {}
## How many of this tick's cells have been taken.
var _taken := 0
var _rounder := PackedFloat32Array([0.0])
var _burn: Burn
var _seeds: Seeds
var _tick: Tick
var _spacing_m: float


func _init(burn: Burn, seeds: Seeds, tick: Tick) -> void:
	width = burn.island.columns + 2
	_spacing_m = burn.island.spacing_m
	_burn = burn
	_seeds = seeds
	_tick = tick


## Returns whether no cell is queued.
func is_empty() -> bool:
	return _queue.is_empty()


## Returns how many cells are queued for this tick.
func count_due() -> int:
	return _queue[_tick.number].size() - _taken if _queue.has(_tick.number) else 0


## Returns the first tick from this one on for which a cell is queued, or `limit` if that is sooner.
func next_due(limit: int) -> int:
	var number := _tick.number if _queue else limit
	while number < limit and not _queue.has(number):
		number += 1
	return number


## Returns the number of the ignition that a cell's fire descends from.
func ignition_of(cell: int) -> int:
	return _seeds.roots[_seed[_slot_of(cell)]]


## Lights a sample at a time, unless it catches sooner.
func light(row: int, column: int, time_s: float, seed_number: int) -> void:
	var cell := (row + 1) * width + column + 1
	_offer_time(_slot_of(cell), cell, time_s, 0.0, NO_CORNER, seed_number)


## Returns the next cell of this tick, first in, first out.
func _dequeue() -> int:
	var cells := _queue[_tick.number]
	_taken += 1
	var cell := cells[_taken - 1]
	if _taken == cells.size():
		_queue.erase(_tick.number)
		_taken = 0
	return cell


## Gives a cell a new time if that is an improvement, and queues it.
func _offer_time(slot: int, cell: int, time_s: float, path: float, corner: int, seed_number: int) -> void:
	_rounder[0] = time_s
	var stored := _rounder[0]
	var margin := MIN_IMPROVEMENT * _ellipse[slot].x if _due[slot] == IDLE else 0.0
	if not (stored + margin < _time[slot] and stored < MAX_TIME_S):
		return
	var row := cell / width - 1
	var column := cell % width - 1
	if (
		_seeds.has_barriers
		and _seeds.is_barred(_seeds.roots[seed_number], column * _spacing_m, row * _spacing_m, time_s)
	):
		return
	_time[slot] = stored
	_path[slot] = path
	_corner[slot] = corner
	_seed[slot] = seed_number
	_burn.set_arrival(row, column, stored)
	var due := maxi(int(stored * _tick.per_second), _tick.number)
	if due != _due[slot]:
		_due[slot] = due
		if not _queue.has(due):
			_queue[due] = PackedInt32Array()
		_queue[due].append(cell)


func _slot_of(cell: int) -> int:
	var row := cell / width
	var column := cell % width
	var tile := Vector2i(column, row) / TILE
	if not _tiles.has(tile):
		_add_tile(tile)
	return _tiles[tile] + row % TILE * TILE + column % TILE


func _add_tile(tile: Vector2i) -> void:
	var first := _time.size()
	_tiles[tile] = first
	for values: Variant in [_path, _ellipse, _corner, _seed, _visited]:
		values.resize(first + TILE * TILE)
	var never := PackedFloat32Array()
	var idle := PackedInt32Array()
	never.resize(TILE * TILE)
	never.fill(INF)
	idle.resize(TILE * TILE)
	idle.fill(IDLE)
	_time.append_array(never)
	_due.append_array(idle)
