// Stands in for gpu.js, which brain.js loads but its CPU network never calls.
module.exports = {};
