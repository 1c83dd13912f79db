name: Test Hunter
features: [{name: Snare}]
