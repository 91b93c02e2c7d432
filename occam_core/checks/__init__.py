"""Does it fit, is it robust, can the models be told apart?"""
