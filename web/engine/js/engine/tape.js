// What the clocks of a recorded run have shown. web/engine/src/system/clock.rs says who reads them.
//
// A track has an entry only where its value changes. And the longer the tape is, the larger a step must be before
// time moves, so a program that reads the clock for a day leaves a few million entries.

const TIME_OF_DAY = 2;
/** So many entries have the browser's own resolution. */
const FINE_ENTRIES = 100_000;
/** Each further one adds this much to the least step, in nanoseconds. */
const COARSENING = 10;

class Track {
    /** @type {number[]} The number of the first reading that got each value. */
    firsts = [];
    /** @type {number[]} */
    values = [];
    length = 0;
    #cursor = 0;

    /**
     * @param {number} value
     * @returns {boolean} Whether it took an entry.
     */
    append(value) {
        const isNew = value !== this.values.at(-1);
        if (isNew) {
            this.firsts.push(this.length);
            this.values.push(value);
        }
        this.length++;
        return isNew;
    }

    /** @param {number} reading It is mostly the one after the last that was asked for. */
    replay(reading) {
        while (this.firsts[this.#cursor] > reading) {
            this.#cursor--;
        }
        while (this.firsts[this.#cursor + 1] <= reading) {
            this.#cursor++;
        }
        return this.values[this.#cursor];
    }
}

export class Tape {
    #tracks = [new Track(), new Track(), new Track()];
    /** The tracks of the monotonic clock share this, so that no sleep seems too short to the program. */
    #nanos = 0;
    #entries = 0;

    /**
     * @param {number} which
     * @param {number} reading How many the track has had before, in this pass through the run.
     * @param {number | undefined} fresh What the clock shows now. A detour gives nothing, since it must not record.
     */
    read(which, reading, fresh) {
        const track = this.#tracks[which];
        if (reading < track.length) {
            return track.replay(reading);
        } else if (fresh === undefined) {
            return track.values.at(-1) ?? 0;
        }
        const leastStep = COARSENING * Math.max(0, this.#entries - FINE_ENTRIES);
        let value;
        if (which === TIME_OF_DAY) {
            const last = track.values.at(-1) ?? -Infinity;
            value = Math.abs(fresh - last) * 1e6 >= leastStep ? fresh : last;
        } else {
            value = this.#nanos = fresh - this.#nanos >= leastStep ? fresh : this.#nanos;
        }
        this.#entries += Number(track.append(value));
        return value;
    }
}
